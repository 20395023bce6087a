"""Finds the differences in set-up that make two runs' scores incomparable."""

from collections.abc import Collection

from etapp_langgraph.schema.run import Manifest, SuiteInfo


def mismatches(
    first: Manifest, second: Manifest, first_cases: Collection[str], second_cases: Collection[str]
) -> list[str]:
    """One sentence for each difference in suite, case set or judges."""
    found = []
    if first.suite.fingerprint != second.suite.fingerprint:
        found.append(f"The suites differ: {_suite(first.suite)} against {_suite(second.suite)}.")
    only_first, only_second = set(first_cases) - set(second_cases), set(second_cases) - set(first_cases)
    if only_first or only_second:
        shared = len(first_cases) - len(only_first)
        found.append(
            f"The case sets differ: {shared} in both, {len(only_first)} only in the first "
            f"and {len(only_second)} only in the second."
        )
    old, new = ({judge.name: judge.settings for judge in manifest.judges} for manifest in (first, second))
    if old.keys() != new.keys():
        found.append(f"The judges differ: {', '.join(old) or 'none'} against {', '.join(new) or 'none'}.")
    for name in sorted(old.keys() & new.keys()):
        changed = sorted(key for key in old[name] | new[name] if old[name].get(key) != new[name].get(key))
        if changed:
            found.append(f"The judge {name} was set up differently ({', '.join(changed)}).")
    return found


def _suite(suite: SuiteInfo) -> str:
    return f"{suite.name} {suite.version} ({suite.fingerprint[:12]})"
