"""Simulates the --baseline gate: how often it fails an unchanged agent, and how often it catches a real drop.

Run `python benchmarks/baseline_gate.py [PAIRS]`. The agents are random numbers, and no model is involved.
"""

import sys

import numpy as np

from etapp_langgraph.results.stats.rerun import FALSE_ALARMS, drop_p

CASES = (10, 40, 200, 800)
SKILLS = (0.02, 0.5, 0.98)
CHECKS, DIMENSIONS, TASKS = 2, 3, 50


def fails(
    random: np.random.Generator, cases: int, skill: float, *, drop: float = 0.0, scores: int = 3, trials: int = 1
) -> bool:
    """Whether one pair of runs fails the gate. Each task has its own difficulty, and the drop is in one score."""
    for score in range(scores):
        chances = np.resize(random.beta(4 * skill, 4 * (1 - skill), TASKS), cases)[:, None]
        lowered = chances * (1 - drop / skill) if score == 0 else chances
        old, new = (random.binomial(CHECKS, each, (cases, trials)) / CHECKS for each in (chances, lowered))
        moved = np.ptp(np.hstack([old, new]), axis=1) > 0
        if drop_p(list(zip(old[moved].tolist(), new[moved].tolist(), strict=True))) <= FALSE_ALARMS / scores:
            return True
    return False


def print_row(label: str, pairs: int, skill: float, drop: float = 0.0, scores: int = 3, trials: int = 1) -> None:
    random = np.random.default_rng(0)
    rates = (
        np.mean([fails(random, cases, skill, drop=drop, scores=scores, trials=trials) for _ in range(pairs)])
        for cases in CASES
    )
    print(f"| {label} | {' | '.join(f'{rate:.1%}' for rate in rates)} |", flush=True)


def main(pairs: int) -> None:
    print(f"| Agent | {' | '.join(f'{cases} cases' for cases in CASES)} |\n|{'---|' * (len(CASES) + 1)}")
    for skill in SKILLS:
        print_row(f"Unchanged at {skill}", pairs, skill)
    print_row("Unchanged at 0.5, with a judge's three scores too", pairs, 0.5, scores=2 * DIMENSIONS)
    print_row("Unchanged at 0.5, 3 trials", pairs, 0.5, trials=3)
    for skill, drop in ((0.98, 0.05), (0.98, 0.2), (0.98, 0.5), (0.5, 0.05), (0.5, 0.1), (0.5, 0.2)):
        print_row(f"Drops from {skill} by {drop}", pairs, skill, drop)
    print_row("Drops from 0.5 by 0.2, 3 trials", pairs, 0.5, 0.2, trials=3)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
