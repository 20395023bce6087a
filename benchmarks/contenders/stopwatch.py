"""What each contender's process does: warm up, time one run, and write the figures. Only the standard library."""

import json
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def read_order() -> Json:
    order: Json = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    return order


def measure(order: Json, run: Callable[[int], int]) -> None:
    """`run(count)` plays that many episodes, and returns how many it scored."""
    run(order["warm_up"])
    cpu, wall = time.process_time(), time.perf_counter()
    scored = run(order["episodes"])
    figures = {
        "cpu": time.process_time() - cpu,
        "wall": time.perf_counter() - wall,
        "scored": scored,
        "peak_mb": _peak_bytes() / 1e6,
        "torch": "torch" in sys.modules,
    }
    Path(order["figures"]).write_text(json.dumps(figures), encoding="utf-8")


def _peak_bytes() -> int:
    status = Path("/proc/self/status")
    if status.exists():
        # Linux carries the parent's peak over into a child's ru_maxrss.
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
