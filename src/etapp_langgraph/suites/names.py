"""The names of the suites that ship with the package."""

BUNDLED = "bundled"
SCENARIO_SUITES = ("conversations", "memory", "unprompted")
SUITE_NAMES = (BUNDLED, *SCENARIO_SUITES)
