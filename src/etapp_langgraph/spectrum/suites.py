"""Loading a ToolSpectrum suite, and choosing its cases."""

from pathlib import Path

from etapp_langgraph.errors import EtappError, require_one_of
from etapp_langgraph.runner.sampling import spread_sample
from etapp_langgraph.spectrum.bundled import bundled_spectrum_suite
from etapp_langgraph.spectrum.data import SpectrumCase, SpectrumSuite
from etapp_langgraph.spectrum.release import load_release

SuiteSource = SpectrumSuite | str | Path | None


def load_spectrum_suite(source: SuiteSource = None) -> SpectrumSuite:
    """Load ToolSpectrum cases.

    Args:
        source: None or "bundled" for the bundled suite, or the folder of a clone of the ToolSpectrum release.

    Returns:
        The suite, with `.cases`, `.toolsets` (by split) and `.faults` (what is irregular in its files).

    Raises:
        FileError: The folder is not a clone of the release, or one of its files is damaged.
    """
    if isinstance(source, SpectrumSuite):
        return source
    return bundled_spectrum_suite() if source in (None, "bundled") else load_release(Path(source or "").expanduser())


def select_cases(suite: SpectrumSuite, split: str | None, limit: int | None, seed: int) -> list[SpectrumCase]:
    if split is not None:
        require_one_of("The split", split, tuple(suite.toolsets))
    cases = [case for case in suite.cases if split in (None, case.split)]
    if not cases:
        raise EtappError(f"The suite has no cases{f' in the split {split!r}' if split else ''}.")
    return spread_sample(cases, limit, seed, lambda case: (case.cluster, case.split))
