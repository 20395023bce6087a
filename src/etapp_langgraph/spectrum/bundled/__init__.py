"""The bundled ToolSpectrum suite: model-written rules, and cases drawn from them with fixed seeds."""

from functools import cache

from etapp_langgraph.spectrum.bundled.pairs import draw_cases
from etapp_langgraph.spectrum.bundled.rulebook import bundled_rulebook
from etapp_langgraph.spectrum.bundled.toolsets import build_toolset
from etapp_langgraph.spectrum.data import SPLITS, SpectrumSuite

# Raise it with any change to the fingerprint: scores of different versions are not comparable.
VERSION = "1"


@cache
def bundled_spectrum_suite() -> SpectrumSuite:
    book = bundled_rulebook()
    cases = (
        case
        for split in SPLITS
        for name, domain in book.domains.items()
        for api in domain.apis
        for case in draw_cases(book, split, name, api)
    )
    return SpectrumSuite(
        name="spectrum-bundled",
        version=VERSION,
        source="bundled",
        toolsets={split: build_toolset(book, split) for split in SPLITS},
        cases=tuple(cases),
    )
