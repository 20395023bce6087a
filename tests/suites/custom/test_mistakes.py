"""Every mistake is refused at load with its file, line and cause, and every limit holds."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etapp_langgraph.errors import FileError
from etapp_langgraph.suites import load_suite
from etapp_langgraph.suites.custom import document, files, loader
from tests.support.suites import SUITE, edited, with_history


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("personas:", "persona:", 2, "Did you mean 'personas'"),
        ("    request:", "    requets:", 13, "Did you mean 'request'?"),
        ("    request: Put some music on.\n", "", 12, "needs a value for 'request'"),
        ("Put some music on.", '""', 13, "'request' is empty"),
        ("  music: {", "  musik: {", 7, "Did you mean 'music'?"),
        ("procedure:", "proceedure:", 16, "Did you mean 'procedure'"),
        ("called:", "caled:", 20, "Did you mean 'called'"),
        ("between:", "betwen:", 22, "Did you mean 'between'?"),
        ("title: Class", "titel: Class", 10, "Did you mean 'title'?"),
        ("[play_music]", "[play_music, send_mail]", 14, "no tool 'send_mail'. Did you mean 'send_email'"),
        ("tools: play_music", "tools: play_musik", 21, "Did you mean 'play_music'"),
        ("volume_level:", "volume_levle:", 22, "Did you mean 'volume_level'"),
        ("$preferences.music.volume", "$preferences.music.volum", 22, "Did you mean 'volume'?"),
        ("$preferences.music.volume", "$preferences.health.steps", 22, "For Zoë Quill"),
        ("{volume_level: {between: $preferences.music.volume}}", "", 22, "'where' has no value"),
        ("min: 15", "min: 35", 7, "runs backwards"),
        ("11:00", "07:00", 10, "before it starts"),
        ("2024-09-13", "06/09/2024", 1, "day-first or month-first"),
        ("now: 2024-09-13 18:00\n", "", 11, "needs a value for 'now'"),
        ("id: wind-down", "id: wind/down", 12, "one word"),
        ("    city: Seattle\n", "    city: Seattle\n    city: Boston\n", 5, "twice; the first is on line 4"),
        ("    city: Seattle\n", "    city: Seattle\n    City: Boston\n", 5, "twice; the first is on line 4"),
        ("    city:", "\tcity:", 4, "indented with a tab"),
        ("Put some music on.", "Note: put music on", 13, "in quotes"),
        ("Put some music on.", "Play track #1 please", 13, "as a comment"),
        ("[Plays something.]", "[Says the magic word: please]", 16, "sentence with a colon"),
        ("vegan: true", "about: kind, quiet", 5, "'quiet' has no value"),
        ("Put some music on.", "!!python/name:os.getcwd", 13, "tags such as"),
        ("Put some music on.", "*music", 13, "no finished &music"),
        ("Put some music on.", "Play \x1b[1m", 13, "control character"),
        ("tasks:\n", "---\ntasks:\n", 12, "second document"),
        ("tasks:\n", "  - {name: zoë-quill, city: Boston}\ntasks:\n", 11, "already on line 3"),
        ("name: Zoë Quill", "based_on: Jun Takada", 3, "Did you mean 'Jun Takeda'?"),
        ("Put some music on.", "Wake me at $now+99999999999d", 12, "cannot be worked out"),
    ],
)
def test_a_mistake_in_yaml(refusal, old, new, line, cause):
    name, found_line, found = refusal(edited(old, new))
    assert cause in found
    assert (name, found_line) == ("suite.yaml", line)


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ('{\n"name": "a",\n}', 3, "not valid JSON"),
        ('{\n"name": "a",\n"name": "b"}', 3, "given twice"),
        ('{"name": "a\\n",\n\n"taks": []}', 3, "Did you mean 'tasks'?"),
        ('{\n"version": NaN}', 2, "NaN is not a number"),
        ('{"name": "\\ud83d"}', 1, "half of a character"),
        ("[]", 1, "must be keys with values"),
        ("{}", 1, "no personas"),
    ],
)
def test_a_mistake_in_json(refusal, content, line, cause):
    _, found_line, found = refusal(content, name="suite.json")
    assert cause in found
    assert found_line == line or "valid JSON" in found  # Python versions blame the comma or the brace.


@pytest.mark.parametrize(
    ("rows", "line", "cause"),
    [
        ("1,06/09/2024 07:00\n", 2, "alarm_time: '06/09/2024 07:00' could be day-first or month-first"),
        ("1,2024-09-06 07:00\n\n2,banana\n", 4, "'banana' is not a date"),
        ("1,2024-09-06 07:00\n1,2024-09-07 07:00\n", 3, "the id 1 is already on line 2"),
        ("1.5,2024-09-06 07:00\n", 2, "not a whole number"),
        ("1,\n", 2, "needs a value for 'alarm_time'"),
    ],
)
def test_a_mistake_in_a_csv_history(refusal, rows, line, cause):
    name, found_line, found = refusal(with_history("alarms", "a.csv"), {"a.csv": "id,alarm_time\n" + rows})
    assert cause in found
    assert (name, found_line) == ("a.csv", line)


def test_a_word_among_an_own_tables_numbers(refusal):
    table = "name,height\nfern,12\nbasil,about 3\nivy,40\n"
    name, line, cause = refusal(with_history("tables", "{plants: p.csv}"), {"p.csv": table})
    assert (name, line) == ("p.csv", 3)
    assert "holds numbers, but 'about 3' is none" in cause


def test_a_missing_file_is_blamed_on_the_line_that_names_it(refusal):
    name, line, cause = refusal(with_history("alarms", "alarm.csv"), {"alarms.csv": "alarm_time\n"})
    assert (name, line) == ("suite.yaml", 9)
    assert "Did you mean 'alarms.csv'?" in cause


def test_a_wrong_path(tmp_path):
    with pytest.raises(FileError, match="etapp suite init"):
        load_suite(tmp_path)
    with pytest.raises(FileError, match="Did you mean 'bundled'"):
        load_suite(tmp_path / "bundeld")
    for name in ("suite.yaml", "suite.json"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(FileError, match=r"both suite\.json and suite\.yaml"):
        load_suite(tmp_path)


def chain(first, link, length):
    return "\n".join([first, *(link.format(n=n, previous=n - 1) for n in range(1, length))]) + "\n"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("s.yaml", chain("a0: &a0 [x, x]", "a{n}: &a{n} [" + "*a{previous}, " * 9 + "]", 12), "each alias as a copy"),
        ("s.yaml", chain("a0: &a0 {x: y}", "a{n}: &a{n} {{<<: [" + "*a{previous}, " * 9 + "]}}", 12), "as a copy"),
        ("s.yaml", f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 60}]", "each alias as a copy"),
        ("s.yaml", chain("a0: &a0 [x]", "a{n}: &a{n} [*a{previous}]", 40), "32 levels"),
        ("s.yaml", "a: &a [*a]", "no finished &a"),
        ("s.yaml", "[" * 100_000, "32 levels"),
        ("s.json", "[" * 100_000 + "]" * 100_000, "32 levels"),
        ("s.json", "[" * 40 + "]" * 40, "32 levels"),
        ("s.yaml", "#" * (document.MAX_DOCUMENT_BYTES + 1), "limit of 5 MB"),
        (
            "s.yaml",
            SUITE + chain("    values:\n      v0: ha", "      v{n}: " + "$v{previous} " * 9, 12),
            "would expand",
        ),
        ("s.yaml", SUITE + "    values: {v: " + "{rows: songs, each: " * 5 + "x" + "}" * 6, "would expand"),
    ],
    ids=range(11),
)
def test_limits_on_size_and_nesting(refusal, name, content, cause):
    assert cause in refusal(content, name=name)[2]


@pytest.mark.parametrize(
    ("module", "limit"), [(files, "MAX_SUITE_BYTES"), (files, "MAX_SUITE_VALUES"), (loader, "MAX_CASES")]
)
def test_limits_on_the_whole_suite(refusal, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 0)
    assert "over the limit" in refusal(with_history("alarms", "a.csv"), {"a.csv": "alarm_time\n2024-09-06 07:00"})[2]


words = st.sampled_from(
    ["", "[]", "{}", "[[1]]", "{a: 1}", "no", "-1", "1e400", "~", "'", "$x", "a.csv", "[a, {b: c}]"]
)


@given(st.lists(st.tuples(st.integers(0, SUITE.count("\n") - 1), words), min_size=1, max_size=2))
def test_no_edit_ends_in_a_traceback(load, edits):
    lines = SUITE.split("\n")
    for index, word in edits:
        lines[index] = f"{lines[index].partition(':')[0]}: {word}"
    try:
        assert load("\n".join(lines)).cases
    except FileError as error:
        assert error.line
