"""etapp agreement"""

from pathlib import Path
from typing import Annotated

import typer

from etapp_langgraph.cli.display import print_json, print_table, say
from etapp_langgraph.cli.options import option
from etapp_langgraph.errors import EtappError

_GUIDE = (
    "Score each dimension from 0 to 5: 5 meets every key point, 4 has minor gaps, 3 misses something important, "
    "2 is mostly generic or wrong, 1 is wholly generic or passive, 0 is nothing useful or harmful. "
    "Only a call with a real result counts."
)


def agreement(
    run: Annotated[Path, typer.Argument(help="The run folder.", metavar="RUN")],
    sheet: Annotated[
        Path | None,
        option("Sheet", "Write a CSV sheet for people to score, without the judge's scores.", metavar="FILE"),
    ] = None,
    limit: Annotated[int, option("Sheet", "How many episodes the sheet holds.", min=1, metavar="N")] = 50,
    seed: Annotated[int, option("Sheet", "The sample's seed.", metavar="N")] = 0,
    scores: Annotated[
        list[Path] | None, option("Measure", "A filled-in sheet. Repeat it for several people.", metavar="FILE")
    ] = None,
    judge: Annotated[
        str, option("Measure", "The name of the judge to test. 'judge' means the run's first.", metavar="NAME")
    ] = "judge",
    against: Annotated[
        str | None, option("Measure", "Compare it with another of the run's judges, or checks.", metavar="NAME")
    ] = None,
    out: Annotated[
        Path | None, option("Measure", "The page with the plots; by default in RUN.", metavar="FILE")
    ] = None,
    as_json: Annotated[bool, option("Measure", "Print the figures alone, as JSON.", "--json")] = False,
) -> None:
    """Measure how closely a judge agrees with people's scores, or with a second judge."""
    from etapp_langgraph.results.run_index import RunIndex
    from etapp_langgraph.runs.run import load_run
    from etapp_langgraph.validation.agreement.measure import measure_agreement
    from etapp_langgraph.validation.agreement.page import agreement_table, write_agreement_page
    from etapp_langgraph.validation.agreement.sheet import write_sheet

    run_index = RunIndex(load_run(run))
    if sheet:
        if scores or against:
            raise EtappError(
                "--sheet writes a blank sheet. Measure agreement in a second command, once it is filled in."
            )
        rows = write_sheet(run_index, sheet, limit=limit, seed=seed)
        say(f"Wrote {sheet}, with {rows} of the run's {len(run_index.entries)} episodes and none of their scores.")
        say(_GUIDE)
        say(f"Save it as CSV, then run: etapp agreement {run} --scores {sheet}")
        return
    found = measure_agreement(run_index, judge=judge, sheets=scores or (), against=against)
    if as_json:
        print_json(found)
    else:
        print_table(agreement_table(found))
        for note in found["notes"]:
            say(note, "yellow")
    page = write_agreement_page(out or run / "agreement.html", found)
    say(f"Plots: {page}", "bold", stderr=as_json)
