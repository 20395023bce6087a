import pytest

from etapp_langgraph import evaluate, load_suite, sandbox_tool

SUITE = """
reuse: {{personas: [Jun Takeda, Odalys Ferrer]}}
tasks:
  - id: order
    now: 2024-09-07 15:00
    request: Order tea.
    setup: [{setup}]
    key_points:
      procedure:
        - {{text: Orders it., check: {{changed: {table}}}}}
    solution:
      turns: [{{calls: [{{tool: place_order, args: {{region: eu}}}}]}}]
      answer: Done.
"""


@sandbox_tool(writes=True)
def place_order(world, region: str) -> str:
    """Order tea."""
    world.table(f"orders_{region}").add({"item": "tea"})
    return "ok"


def load(tmp_path, table="events", setup=""):
    (tmp_path / "suite.yaml").write_text(SUITE.format(table=table, setup=setup))
    return load_suite(tmp_path / "suite.yaml", tools=[place_order])


def test_a_table_with_a_computed_name_loads_with_a_note_that_the_run_repeats(tmp_path):
    # The name is put together here, since a name in quotes in the tool's file would count.
    suite = load(tmp_path, table="orders-eu".replace("-", "_"))
    run = evaluate("reference", suite=suite, out=tmp_path / "run")
    assert run.summary["checks"]["procedure"]["mean"] == 1
    assert any("which no persona has and no tool names" in note for note in run.manifest.notes)


@pytest.mark.parametrize(
    ("step", "does"),
    [
        ("{update: events, where: {title: Zzyzx}, row: {description: x}}", "updates"),
        ("{remove: events, where: {title: Zzyzx}}", "removes"),
    ],
)
def test_a_set_up_step_that_matches_no_row_is_noted(tmp_path, step, does):
    note = f"Step 1 of the set-up of order matches no row of events for any persona, so it {does} nothing."
    assert load(tmp_path, setup=step).notes == (note,)


@pytest.mark.parametrize(
    "step", ["{remove: events, where: {title: Tai chi}}", "{update: events, row: {description: x}}", "{remove: cart}"]
)
def test_a_step_that_matches_for_some_persona_is_not_noted(tmp_path, step):
    assert load(tmp_path, setup=step).notes == ()
