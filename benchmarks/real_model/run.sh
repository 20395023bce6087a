#!/bin/sh
# The experiments with real models: run.sh graphs|memory|optimize|finetune [FOLDER]. Run it again to resume.
# All but finetune need SmolLM3-3B at $SERVER, as ../README.md describes.
set -eu
here=$(dirname "$0")
out=${2:-runs/real-model}
export SERVER="${SERVER:-http://127.0.0.1:8080/v1}"
model="--model openai:smollm3 --base-url $SERVER --model-option max_tokens=400"
slow="--concurrency 8 --request-timeout 3600 --timeout 14400 --cache-dir $out/cache"

case ${1:-} in
graphs)
    for graph in fc proactive e-react; do
        etapp eval --agent $graph $model $slow --max-turns 12 --limit 25 --seed 0 --out "$out/$graph"
    done
    etapp compare "$out/fc" "$out/e-react" "$out/proactive" --out "$out/graphs"
    ;;
memory)
    for agent in without_learning with_learning; do
        etapp eval --agent "$here/agents.py:$agent" $slow --max-turns 12 --suite memory --unrelated 0 --no-gap \
            --limit 12 --seed 0 --out "$out/$agent"
    done
    etapp compare "$out/without_learning" "$out/with_learning" --out "$out/memory"
    ;;
optimize)
    etapp optimize --agent "$here/agents.py:from_prompt" --prompt "$here/prompt.txt" $slow \
        --model openai:smollm3 --base-url "$SERVER" --model-option max_tokens=800 \
        --max-episodes 24 --limit 9 --seed 0 --out "$out/optimize"
    ;;
finetune)
    base=local:HuggingFaceTB/SmolLM2-135M-Instruct
    [ -e "$out/data" ] || etapp export reference --form fc-reasoning --limit 200 --seed 0 --out "$out/data"
    etapp finetune "$out/data" --model $base --epochs 1 --batch-size 1 --learning-rate 1e-3 --out "$out/adapter"
    cases="--agent fc --split held-out --limit 100 --seed 0 --workers 2"
    etapp eval $cases --model "local:$out/adapter" --out "$out/after"
    etapp eval $cases --model $base --out "$out/before"
    etapp compare "$out/before" "$out/after" --out "$out/finetune"
    ;;
*)
    echo "Usage: $0 graphs|memory|optimize|finetune [FOLDER]" >&2
    exit 2
    ;;
esac
