import json
import re
from collections import Counter

import pytest

from etapp_langgraph.errors import FileError
from etapp_langgraph.spectrum.data import App, AppApi, Toolset
from etapp_langgraph.spectrum.release.faults import Kind
from etapp_langgraph.spectrum.suites import load_spectrum_suite
from etapp_langgraph.spectrum.toolbox import Toolbox


def faults(suite):
    kinds = {kind.value[0]: kind for kind in Kind}
    return {kinds[fault.what]: fault.places for fault in suite.faults}


def edit(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def test_the_published_release_is_read_whole(toolspectrum_release):
    suite = load_spectrum_suite(toolspectrum_release)
    assert Counter(case.split for case in suite.cases) == {"profile": 449, "environment": 220, "both": 333}
    assert (len(suite.full_toolset.domains), len(Toolbox(suite.full_toolset).functions)) == (9, 42)
    counts = {kind: len(places) for kind, places in faults(suite).items()}
    assert (counts[Kind.TEXT_BOOLEAN], counts[Kind.NOT_OFFERED], counts[Kind.DUPLICATE]) == (606, 42, 19)
    assert counts[Kind.UNKNOWN_TYPE] == 3
    assert list(Counter(case.cluster for case in suite.cases if not case.gold).values()) == [30] * 8
    assert len({(case.instruction, case.cluster) for case in suite.cases}) == len({c.instruction for c in suite.cases})


def test_faults_are_placed_and_no_case_is_dropped(kites):
    found = faults(kites)
    assert len(kites.cases) == 6
    assert found[Kind.NOT_OFFERED] == ("profile/001: wrap", "profile/001: secret")
    assert found[Kind.DUPLICATE] == ("both/003",)
    assert found[Kind.LEFT_OUT] == ("profile/001: colours",)
    assert found[Kind.UNKNOWN_APP][0] == "profile toolset: Kite Barn"
    assert "QUALITY" not in "".join(case.model_dump_json() for case in kites.cases)


def test_rarer_faults(kite_folder):
    def spoil_cases(cases):
        cases[0]["toolCall"]["params"] |= {"count": "two", "grade": "middling"}
        cases[2]["toolCall"] = {"APP": "Gone", "API": "fly", "params": {"high": 1}}

    edit(kite_folder / "data/dataset_persona_environment.json", spoil_cases)
    odd = {"tail (strr)": "", "span (int)": "Its values: [<1, >1]."}
    edit(
        kite_folder / "api/API_description.json",
        lambda apps: apps["Kite Barn"]["APIs"]["ping"].update(required_arguments=odd),
    )
    suite = load_spectrum_suite(kite_folder)
    found = faults(suite)
    assert found[Kind.CONTRADICTION] == found[Kind.UNKNOWN_CALL] == ("both/003",)
    assert (found[Kind.WRONG_TYPE], found[Kind.NOT_LISTED]) == (("both/001: count",), ("both/001: grade",))
    assert len(found[Kind.UNKNOWN_TYPE]) == len(found[Kind.CONTRARY_TYPE]) == 1
    assert [parameter.type for parameter in suite.toolsets["both"].api("Kite Barn", "ping").parameters] == [
        "string"
    ] * 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'[\n{"instruction": "x",\n oops', r"dataset_persona.json, line 3: not valid JSON"),
        (b'[{"instruction": "x"}]', "item 1, toolCall: Field required"),
        (b'{"instruction": "x"}', "the whole file: Input should be a valid list"),
        (b"\xff\xfe\xfd", "not JSON text"),
    ],
)
def test_a_damaged_file_is_named(kite_folder, content, message):
    (kite_folder / "data/dataset_persona.json").write_bytes(content)
    with pytest.raises(FileError, match=message):
        load_spectrum_suite(kite_folder)


def test_a_wrong_folder_says_what_is_wanted(kite_folder):
    with pytest.raises(FileError, match="no such folder"):
        load_spectrum_suite(kite_folder / "absent")
    with pytest.raises(FileError, match=r"it has no data/dataset_persona\.json"):
        load_spectrum_suite(kite_folder / "data")


def test_a_byte_order_mark_changes_nothing(kite_folder, kites):
    path = kite_folder / "data/dataset_persona.json"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_spectrum_suite(kite_folder).fingerprint == kites.fingerprint


def test_any_app_gets_a_valid_name_of_its_own():
    names = ["My App", "My_App", "my app", "风筝", "气球", "9 lives", "a__b", "x" * 80, "x" * 81]
    api = AppApi(name="go", description="", parameters=())
    toolbox = Toolbox(Toolset(apps=tuple(App(name=name, domain="d", description="", apis=(api,)) for name in names)))
    assert all(re.fullmatch(r"[A-Za-z]\w{0,63}", name, re.ASCII) for name in toolbox.functions)
    assert [toolbox.names_in(toolbox.name_for(name, "go")) for name in names] == [(name, "go") for name in names]
