import json
from collections import Counter
from datetime import date, datetime, time
from enum import Enum
from typing import Annotated, Literal

import pytest
from jsonschema import Draft202012Validator
from pydantic import BaseModel, Field

from etapp_langgraph.errors import EtappError, ToolError
from etapp_langgraph.sandbox import BUILTIN_APIS, World, sandbox_tool
from etapp_langgraph.sandbox.results import Verbatim
from tests.support.small_world import PERSONA, data, refusal, small_sandbox


class Soil(Enum):
    PEAT = "peat"
    SAND = "sand"


class Spot(BaseModel):
    room: str
    shelf: int | None = None


@sandbox_tool(category="Garden", preferences="garden", writes=True, hints=("pot a seedling",))
def add_plant(
    world: World,
    name: Annotated[str, "common name"],
    litres: Annotated[float, Field(gt=0)] = 1.5,
    sunny: bool = False,
    soil: Soil | None = None,
    size: Literal[1, 2] = 1,
    bought: date | None = None,
    water_at: list[time] | None = None,
    spot: Spot | None = None,
    label: str | list[str] = "",
) -> dict:
    """Add a plant
    to the garden."""
    plants = world.table("plants")
    facts = {"litres": litres, "sunny": sunny, "soil": soil, "size": size, "bought": bought, "water_at": water_at}
    return plants.add({"id": plants.next_id(), "name": name, "spot": spot, "label": label, **facts})


def tool_doing(action, writes=True):
    @sandbox_tool(writes=writes)
    def act(world):
        """Does one thing."""
        return action(world)

    return act


def test_the_33_are_in_the_releases_categories():
    assert Counter(api.category for api in BUILTIN_APIS.values()) == {
        "Calendar": 6, "Email": 4, "Health": 3, "Music": 2, "Navigation": 4,
        "Shopping": 3, "Smart home": 6, "Weather": 2, "Web": 3,
    }  # fmt: skip


@pytest.mark.parametrize("api", [*BUILTIN_APIS.values(), add_plant], ids=repr)
def test_schemas_are_valid_and_compact(api):
    Draft202012Validator.check_schema(api.parameters)
    text = json.dumps(api.parameters)
    assert not [noise for noise in ('"title": "', "null", "$ref", "date-time") if noise in text]


def test_everything_derives_from_the_declaration():
    properties = add_plant.schema["function"]["parameters"]["properties"]
    assert properties["name"] == {"type": "string", "description": "common name"}
    assert properties["litres"] == {"type": "number", "exclusiveMinimum": 0, "default": 1.5}
    assert properties["soil"] == {"type": "string", "enum": ["peat", "sand"]}
    assert add_plant.parameters["required"] == ["name"]
    assert add_plant.search_texts == ("add plant", "Add a plant to the garden.", "pot a seedling")


def test_plain_annotations_get_the_same_coercion():
    box = small_sandbox(add_plant)
    sent = {"litres": "2", "sunny": "True", "soil": "PEAT", "size": "2", "bought": "2031-3-1T09:00"}
    row = data(box, "add_plant", name=7, water_at="7 am", spot='{"room": "hall", "shelf": "3"}', label='["a"]', **sent)
    assert row == {
        "id": 2, "name": "7", "litres": 2, "sunny": True, "soil": "peat", "size": 2, "bought": "2031-03-01",
        "water_at": ["07:00:00"], "spot": {"room": "hall", "shelf": 3}, "label": ["a"],
    }  # fmt: skip
    assert [(change.table, change.kind, change.row) for change in box.changes()] == [("plants", "added", row)]


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        ({"litres": 0}, "a number, above 0"),
        ({"litres": "72°F"}, "a number"),
        ({"size": True}, "one of 1, 2"),
        ({"size": "-1"}, "one of 1, 2"),
        ({"spot": {"rooom": "hall"}}, "unknown key 'rooom'"),
        ({"spot": {"shelf": 1}}, "[room] Field required"),
    ],
)
def test_plain_annotations_get_the_same_errors(args, expected):
    assert expected in refusal(small_sandbox(add_plant), "add_plant", name="ivy", **args)


def test_rows_of_an_own_table_can_be_updated_and_removed():
    def tend(world):
        plants = world.table("plants")
        [fern] = plants
        plants.remove(plants.add({"name": "weed"}))
        return plants.update(fern, watered=[world.now])

    box = small_sandbox(tool_doing(tend))
    data(box, "act")
    [change] = box.changes()
    assert (change.before["watered"], change.row["watered"]) == ([], ["2031-03-12 10:00:00"])


def test_a_tool_cannot_reach_the_personas_shared_rows():
    box = small_sandbox(tool_doing(lambda world: next(iter(world.table("plants")))["watered"].append("x")))
    box.call("act")
    assert box.rows("plants") == list(PERSONA.history.tables["plants"]) == [{"id": 1, "name": "fern", "watered": []}]


@pytest.mark.parametrize(
    ("error", "failure", "fault"),
    [(ToolError("Too dry."), "refused", None), (KeyError("soil"), None, "The tool act raised KeyError: 'soil'")],
)
def test_a_call_that_fails_after_writing_changes_nothing(error, failure, fault):
    def write_then_fail(world):
        add_plant(world, "ivy")
        BUILTIN_APIS["add_alarm"](world, datetime(2031, 3, 13), "water it")
        raise error

    box = small_sandbox(tool_doing(write_then_fail))
    call = box.call("act")
    assert (call.ok, call.failure, box.fault, box.changes()) == (False, failure, fault, [])
    assert data(box, "add_alarm")["alarm"]["id"] == 3
    assert len(box.changes()) == 1


@pytest.mark.parametrize(
    ("act", "fault"),
    [
        (tool_doing(lambda world: add_plant(world, "ivy"), writes=False), "not declared with writes=True"),
        (tool_doing(lambda world: [add_plant(world, "ivy"), object()]), "Unable to serialize"),
        (tool_doing(lambda world: world.table("events")), "built-in table"),
        (tool_doing(lambda world: world.table("plants").remove({"id": 9})), "holds no row"),
    ],
)
def test_a_mistake_in_a_tool_is_a_fault(act, fault):
    box = small_sandbox(act)
    assert not box.call("act").ok
    assert fault in box.fault
    assert box.changes() == []


@pytest.mark.parametrize(
    ("returned", "expected"),
    [
        ({"reading": float("nan"), "tags": {"b", "a"}, "text": "\ud800"}, {"tags": ["a", "b"], "text": "?"}),
        ({"schema": Verbatim({"properties": {}})}, {"schema": {"properties": {}}}),
        (None, None),
    ],
)
def test_whatever_is_returned_becomes_json(returned, expected):
    assert data(small_sandbox(tool_doing(lambda world: returned)), "act") == expected


@pytest.mark.parametrize("returned", [list(range(9000)), {str(n): n for n in range(9000)}, {"a": [["é" * 9000] * 9]}])
def test_any_large_result_fits_and_says_that_it_was_cut(returned):
    text = small_sandbox(tool_doing(lambda world: returned)).call("act").result
    assert len(text) <= 8192
    assert json.loads(text)["data"]
    assert json.loads(text)["note"]


def undocumented(x: int): ...


def untyped(x):
    """Doc."""


def variadic(*x: int):
    """Doc."""


async def yielding(x: int):
    """Doc."""
    yield x


def not_json(x: World, y: World):
    """Doc."""


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (undocumented, "needs a docstring"),
        (untyped, "type annotation on 'x'"),
        (variadic, "named parameters"),
        (yielding, "not yield it"),
        (not_json, "cannot take 'y' as JSON"),
        (lambda: 1, "needs a name"),
    ],
)
def test_a_bad_declaration_says_what_to_fix(function, expected):
    with pytest.raises(EtappError, match=expected):
        _ = sandbox_tool()(function).schema
