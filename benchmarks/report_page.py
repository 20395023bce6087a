"""What a run's summary and report cost to write, and how fast the page is in Chromium.

Usage: python benchmarks/report_page.py RUN

RUN is measured as it is, and with its episodes repeated as ten trials. Needs `chromium` on PATH.
"""

import json
import resource
import shutil
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
VISITS = 3


def repeat(source: Path, target: Path, trials: int) -> None:
    target.mkdir()
    shutil.copy(source / "cases.jsonl", target)
    (target / "run.json").write_text(json.dumps(json.loads((source / "run.json").read_bytes()) | {"trials": trials}))
    for name in ("episodes.jsonl", "verdicts.jsonl"):
        with (source / name).open("rb") as lines, (target / name).open("w") as copy:
            for record in (record for record in map(json.loads, lines) if record["trial"] == 0):
                copy.writelines(json.dumps(record | {"trial": trial}) + "\n" for trial in range(trials))


def write(folder: Path) -> str:
    from etapp_langgraph.results.report import write_report
    from etapp_langgraph.results.summary import write_summary
    from etapp_langgraph.runs.run import load_run

    def peak_megabytes() -> float:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)

    run, memory, start = load_run(folder), peak_megabytes(), time.process_time()
    episodes, size = write_summary(run)["episodes"], write_report(run).stat().st_size
    return (
        f"{episodes} episodes: {time.process_time() - start:.1f} s of CPU, "
        f"{peak_megabytes() - memory:.0f} MB more peak memory, a page of {size / 1e6:.1f} MB"
    )


def browse(report: Path) -> str:
    from playwright.sync_api import sync_playwright

    steps = {
        "open": (None, "body[data-ready]"),
        "show a case": ("#cases?sort=low", ".case"),
        "first search": ("#cases?q=no-such-word", ".pane > .muted"),
    }
    seconds: dict[str, list[float]] = {step: [] for step in steps}
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        for _ in range(VISITS):
            page.goto("about:blank")
            for step, (address, done) in steps.items():
                start = time.perf_counter()
                page.goto(report.as_uri() + (address or ""), timeout=0)
                page.wait_for_selector(done, timeout=120_000)
                seconds[step].append(time.perf_counter() - start)
    return ", ".join(f"{step} {median(times):.1f} s" for step, times in seconds.items())


def main(source: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for trials in (1, 10):
            folder = Path(scratch) / str(trials)
            repeat(source, folder, trials)
            # A process of its own, as peak memory never falls.
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                print(process.submit(write, folder).result(), flush=True)
            print(f"  in Chromium, the median of {VISITS}: {browse(folder / 'report.html')}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
