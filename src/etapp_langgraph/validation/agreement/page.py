"""Agreement as a table, and as a page with Bland-Altman plots."""

from pathlib import Path

from etapp_langgraph.results.pages.shell import write_page
from etapp_langgraph.results.tables import Table, cell, dimension_label, number, with_interval
from etapp_langgraph.schema.base import JsonDict


def agreement_table(agreement: JsonDict) -> Table:
    rows = [
        [
            dimension_label(name),
            cell(found["n"]),
            with_interval({"mean": found["mean_difference"], "ci": found["ci"]}, signed=True),
            " to ".join(number(limit, signed=True) for limit in found["limits"] or ()) or cell(None),
            cell(None) if found["within_one"] is None else f"{found['within_one']:.1%}",
            cell(found["weighted_kappa"]),
            cell(found["spearman"]),
        ]
        for name, found in agreement["dimensions"].items()
    ]
    return Table(
        f"{agreement['judge']} minus {agreement['against']}",
        ["Dimension", "n", "Mean difference", "95% limits", "Within 1", "Kappa", "Spearman"],
        rows,
        "Kappa has quadratic weights. A dash marks a measure that these scores leave undefined.",
    )


def write_agreement_page(path: Path, agreement: JsonDict) -> Path:
    return write_page(path, "agreement.html", agreement=agreement, table=agreement_table(agreement))
