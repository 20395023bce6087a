"""The 16 bundled personas. They are fictional and model-written; each is one file under people/."""

from functools import cache
from importlib.resources import files

import yaml

from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.suites.bundled.history import expand_history
from etapp_langgraph.suites.bundled.history.persona_spec import PersonaSpec
from etapp_langgraph.suites.catalogues import bundled_catalogues

# A base loader leaves every scalar as text, so 22:30 stays a time; the typed models convert the rest.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@cache
def bundled_persona_specs() -> tuple[PersonaSpec, ...]:
    """The personas as written, in the order of their file names."""
    sources = sorted(files(__package__).joinpath("people").iterdir(), key=lambda source: source.name)
    return tuple(
        PersonaSpec.model_validate(yaml.load(source.read_bytes(), _LOADER))
        for source in sources
        if source.name.endswith(".yaml")
    )


@cache
def bundled_personas() -> tuple[Persona, ...]:
    """The personas, each with nine days of history."""
    return tuple(
        Persona(
            name=spec.name,
            city=spec.city,
            email=spec.email,
            profile=spec.profile.model_dump(mode="json"),
            preferences=spec.preferences.model_dump(mode="json", exclude_none=True),
            history=expand_history(spec, bundled_catalogues()),
        )
        for spec in bundled_persona_specs()
    )
