"""Reading a user's clone of the ToolSpectrum release (Cheng et al., 2025)."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from etapp_langgraph.errors import FileError
from etapp_langgraph.spectrum.data import AppCall, SpectrumCase, SpectrumSuite, Split, Toolset
from etapp_langgraph.spectrum.release.faults import Finding, as_faults, case_findings
from etapp_langgraph.spectrum.release.files import FILES, RawApp, RawCase, read_file
from etapp_langgraph.spectrum.release.toolsets import OTHER_DOMAIN, convert_toolset, domain_of

# The published refusals come in equal blocks, each written for one domain's policy. The files do not say so, so the
# blocks are used only if the requests are the ones that they were read from.
_REFUSAL_BLOCKS = ("shopping", "entertainment", "travel", "grocery", "knowledge", "news", "health", "finance")
_REFUSALS_DIGEST = "e7e896dd993a7802"


def load_release(folder: Path) -> SpectrumSuite:
    """Every case of all three splits. A damaged file is an error: no case is ever skipped."""
    if not folder.is_dir():
        cause = "a file" if folder.exists() else "no such folder"
        raise FileError(folder, f"{cause}. Give 'bundled', or the top folder of a clone of the ToolSpectrum release.")
    if missing := [name for names in FILES.values() for name in names if not (folder / name).is_file()]:
        raise FileError(folder, f"not a whole clone of the ToolSpectrum release: it has no {missing[0]}.")
    toolsets: dict[Split, Toolset] = {}
    cases: list[SpectrumCase] = []
    findings: list[Finding] = []
    clusters: dict[str, str] = {}
    for split, (cases_file, toolset_file) in FILES.items():
        toolsets[split] = convert_toolset(read_file(folder / toolset_file, dict[str, RawApp]), split, findings)
        if not any(app.apis for app in toolsets[split].apps):
            raise FileError(folder / toolset_file, "holds no API.")
        converted = list(_cases(read_file(folder / cases_file, list[RawCase]), split, clusters))
        findings += case_findings(converted, toolsets[split])
        cases += converted
    return SpectrumSuite(
        name="spectrum-release",
        version="1",
        source=str(folder.resolve()),
        toolsets=toolsets,
        cases=tuple(cases),
        faults=as_faults(findings),
    )


def _cases(raws: list[RawCase], split: Split, clusters: dict[str, str]) -> Iterator[SpectrumCase]:
    """`clusters` keeps one request in one cluster, even where its gold API differs from case to case."""
    refusal_domains = iter(_refusal_domains([raw.instruction for raw in raws if raw.call is None]))
    for number, raw in enumerate(raws, 1):
        domain = domain_of(raw.call.app) if raw.call else next(refusal_domains)
        yield SpectrumCase(
            id=f"{split}/{number:03}",
            split=split,
            cluster=clusters.setdefault(raw.instruction, f"{domain}: {raw.call.api if raw.call else 'forbidden'}"),
            domain=domain,
            instruction=raw.instruction,
            profile=raw.persona,
            environment=raw.environment,
            gold=AppCall(app=raw.call.app, api=raw.call.api, params=raw.call.params) if raw.call else None,
        )


def _refusal_domains(requests: list[str]) -> list[str]:
    digest = hashlib.sha256("\n".join(requests).encode(errors="replace")).hexdigest()
    if not digest.startswith(_REFUSALS_DIGEST):
        return [OTHER_DOMAIN] * len(requests)
    return [domain for domain in _REFUSAL_BLOCKS for _ in range(len(requests) // len(_REFUSAL_BLOCKS))]
