import json

import pytest

from etapp_langgraph.spectrum.release.files import FILES
from etapp_langgraph.spectrum.suites import load_spectrum_suite


def _toolset(split):
    api = {"desc": "Buy a kite.", "required_arguments": {"shape (str)": "Its shape.", "count (int)": "How many."}}
    if split != "environment":
        api["personalized_arguments"] = {"grade (str)": "Known values: [cheap, fine].", "colours (list)": "Colours."}
    if split != "profile":
        api["environmental_arguments"] = {"wrap (bool)": "Wrap it against rain."}
    return {
        "Kite Barn": {"desc": "Cheap kites.", "APIs": {"buyKite": api, "ping": {"desc": "Say hello."}}},
        "Skyloft": {"desc": "Fine kites.", "policy": ["No sales in a gale."], "APIs": {"buyKite": api}},
    }


def _case(params, app="Kite Barn", api="buyKite", **context):
    call = None if params is None else {"APP": app, "API": api, "params": params}
    return {"instruction": "Two box kites, please.", **context, "toolCall": call, "evaluation_result": "QUALITY-9"}


@pytest.fixture
def kite_folder(tmp_path):
    """A tiny invented suite in the release's layout."""
    poor, rain, required = {"income": "low"}, {"weather": "rain"}, {"shape": "box", "count": 2}
    cases = {
        "profile": [
            _case({**required, "grade": "cheap", "wrap": "True", "secret": 1}, persona=poor),
            _case({}, api="ping", persona={"income": "none"}),
        ],
        "environment": [_case({**required, "wrap": "True"}, environment=rain)],
        "both": [
            _case(
                {**required, "grade": "cheap", "colours": ["red", "blue"], "wrap": "True"},
                persona=poor,
                environment=rain,
            ),
            _case(None, persona=poor, environment={"weather": "gale"}),
            _case(None, persona=poor, environment={"weather": "gale"}),
        ],
    }
    for split, names in FILES.items():
        for name, content in zip(names, (cases[split], _toolset(split)), strict=True):
            path = tmp_path / "kites" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(content, indent=1))
    return tmp_path / "kites"


@pytest.fixture
def kites(kite_folder):
    return load_spectrum_suite(kite_folder)
