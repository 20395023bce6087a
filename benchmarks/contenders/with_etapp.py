"""The whole pipeline: FC graph, sandbox, checks, judge, run folder, summary and report."""

import tempfile

from stopwatch import measure, read_order

from etapp_langgraph import evaluate, load_model, load_suite


def main() -> None:
    order = read_order()
    model, judge = (load_model(f"openai:{name}", base_url=order["url"]) for name in ("agent", "judge"))
    cases = len(load_suite().cases)

    def run(count: int) -> int:
        trials = next(n for n in range(1, count + 1) if count % n == 0 and count // n <= cases)
        finished = evaluate(
            "fc",
            model=model,
            judge=judge,
            setting="given",
            limit=count // trials,
            trials=trials,
            concurrency=order["concurrency"],
            out=tempfile.mkdtemp(dir="."),
        )
        return int(finished.summary["scored"])

    measure(order, run)


if __name__ == "__main__":
    main()
