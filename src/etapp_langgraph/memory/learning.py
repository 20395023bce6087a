"""The remember, forget and recall tools, and the part of the prompt that shows what has been learned."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel, Field, ValidationError

from etapp_langgraph.errors import ToolError, did_you_mean
from etapp_langgraph.memory.facts import (
    MOST_SHOWN,
    LearnedFact,
    best_matches,
    facts_to_show,
    terms,
    topic_key,
    topics_of,
)
from etapp_langgraph.memory.render import render_facts
from etapp_langgraph.memory.sources import Sources
from etapp_langgraph.memory.store import StoredMemory, UserStore
from etapp_langgraph.memory.versions import FactPath, leaves
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.text import whole_characters

INSTRUCTIONS = (
    "When the user tells you something about themselves that will matter later, even in passing, call remember. "
    "When they withdraw it, call forget. Apply a remembered fact only to the person, time and situation it is about."
)
_LEARNED = "# Learned from the user (a later line overrides an earlier one, and all override the preferences)"
_MOST_PREFERENCES = 80
_MOST_RECALLED = 10


class _Remember(BaseModel):
    """Keep something that the user told you, for later conversations. It replaces an older fact on the same topic."""

    topic: str = Field(min_length=1, max_length=60, description="Narrow, with one value: 'usual coffee', 'nut allergy'")
    fact: str = Field(min_length=1, max_length=400, description="In the user's own words")
    about: str | None = Field(None, max_length=60, description="Whose it is, if not the user's")
    condition: str | None = Field(None, max_length=120, description="When it applies, if not always")
    until: date | None = Field(None, description="Its last day, YYYY-MM-DD, if it ends")
    important: bool = Field(False, description="True for health and safety")


class _Forget(BaseModel):
    """Delete what is remembered on a topic, when the user asks you to."""

    topic: str = Field(min_length=1, max_length=200, description="As the memory shows it")
    about: str | None = Field(None, max_length=60, description="Whose it is, if not the user's")


class _Recall(BaseModel):
    """Search the memory for facts that are not shown."""

    query: str = Field(min_length=1, max_length=400, description="Keywords")


MEMORY_TOOLS: dict[str, type[BaseModel]] = {"remember": _Remember, "forget": _Forget, "recall": _Recall}


def memory_tools() -> list[BaseTool]:
    """The memory tools, without functions. A `Learner` answers their calls, since it knows the user."""
    return [
        StructuredTool(name=name, description=schema.__doc__ or "", args_schema=schema)
        for name, schema in MEMORY_TOOLS.items()
    ]


@cache
def memory_schemas() -> tuple[JsonDict, ...]:
    return tuple(convert_to_openai_tool(tool) for tool in memory_tools())


@dataclass(frozen=True)
class Learner:
    """One user's memory at one moment of a conversation."""

    store: UserStore
    sources: Sources
    now: datetime

    async def call(self, name: str, args: Any) -> JsonDict:
        """Run one of `MEMORY_TOOLS`. The result has the form of a sandbox tool's."""
        try:
            match MEMORY_TOOLS[name].model_validate(args):
                case _Remember() as asked:
                    data = await self._remember(asked)
                case _Forget() as asked:
                    data = await self._forget(asked)
                case _Recall() as asked:
                    data = await self._recall(asked)
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors())
            return {"status": "error", "message": "; ".join(problems)}
        except ToolError as refusal:
            return {"status": "error", "message": str(refusal)}
        return {"status": "success", "data": data}

    def prompt(self, known: StoredMemory) -> str:
        """The learned facts that hold today. Of a large memory, those that bear on the latest requests."""
        facts = self._current(known)
        shown = facts_to_show(facts, self._request)
        hidden = [f"({len(facts) - len(shown)} more: search them with recall)"] if len(shown) < len(facts) else []
        return "\n".join([_LEARNED, *(fact.line() for fact in shown), *hidden]) if facts else ""

    def narrowed(self, preferences: dict[str, JsonDict]) -> dict[str, JsonDict]:
        """Of very many preferences, those that match the latest requests, then those of the smallest categories."""
        values = list(leaves(preferences))
        if len(values) <= _MOST_PREFERENCES:
            return preferences
        matching = best_matches([_line(*value) for value in values], self._request, MOST_SHOWN)
        sizes = Counter(path[0] for path, _ in values)
        others = sorted(range(len(values)), key=lambda position: sizes[values[position][0][0]])
        shown: dict[str, JsonDict] = {}
        for position in sorted(list(dict.fromkeys([*matching, *others]))[: 2 * MOST_SHOWN]):
            (category, *keys), value = values[position]
            shown.setdefault(category, {})[".".join(keys)] = value
        return {**shown, "not shown": {"more preferences": "search them with recall"}}

    @property
    def _request(self) -> str:
        return " ".join(self.sources.said[-2:])

    def _current(self, known: StoredMemory) -> list[LearnedFact]:
        return [fact for fact in _facts(known) if fact.holds_on(self.now.date())]

    async def _remember(self, asked: _Remember) -> JsonDict:
        # A topic is the model's own label, so a short one need not be the user's words.
        label = asked.topic if len(topic_key(asked.topic).split()) > 3 else ""
        source = self.sources.source_of(asked.fact, f"{label} {asked.about or ''} {asked.condition or ''}")
        if source is None:
            raise ToolError("Not kept: the user did not say this. Use their own words, or ask them to confirm it.")
        if asked.until and asked.until < self.now.date():
            raise ToolError(f"Not kept: {asked.until} has passed. Today is {self.now:%A %Y-%m-%d}.")
        known = await self.store.load()
        fields = {**asked.model_dump(exclude={"fact"}), "text": asked.fact, "source": source}
        fields["topic"] = self._topic_for(asked, known)
        fact = LearnedFact(time=self.now, **{name: _storable(value) for name, value in fields.items()})
        older = [old for old in _facts(known) if old.identity == fact.identity]
        if older and older[0].important:
            fact = self._in_place_of_important(older[0], fact)
        await self.store.remember(fact, replacing=older)
        return {"remembered": fact.line(), **({"replaced": older[0].line()} if older else {})}

    def _topic_for(self, asked: _Remember, known: StoredMemory) -> str:
        """A topic is shown in later prompts too, so a new one with words from a tool's result gives way to the fact."""
        if not self.sources.only_read(asked.topic):
            return asked.topic
        in_use = {topic_key(fact.topic) for fact in _facts(known)}.union(*(topics_of(at) for at, _ in _stored(known)))
        return asked.topic if topic_key(asked.topic) in in_use else asked.fact

    def _in_place_of_important(self, old: LearnedFact, new: LearnedFact) -> LearnedFact:
        """A second allergy must not erase the first, so the user must withdraw it, or the new fact must include it."""
        if self.sources.withdraws:
            return new
        if set(terms(old.text)) <= set(terms(new.text)) and (self.sources.may_forget or old.text == new.text):
            return new.model_copy(update={"important": True})
        raise ToolError(
            f"Not kept: it would replace {old.line()!r}. If both hold, use a narrower topic. If not, forget that first."
        )

    async def _forget(self, asked: _Forget) -> JsonDict:
        if not self.sources.may_forget:
            raise ToolError("Nothing was forgotten: the user did not ask for that.")
        known, wanted = await self.store.load(), (topic_key(asked.topic), topic_key(asked.about or ""))
        facts = [fact for fact in _facts(known) if fact.identity[:2] == wanted]
        paths = [] if asked.about else [path for path, _ in _stored(known) if wanted[0] in topics_of(path)]
        if len(paths) > 1:
            raise ToolError(f"Nothing was forgotten. Name one of: {', '.join('.'.join(path[1:]) for path in paths)}.")
        if not facts and not paths:
            topics = [fact.topic for fact in _facts(known)] + [path[-1] for path, _ in _stored(known)]
            raise ToolError(f"Nothing is remembered on {asked.topic!r}.{did_you_mean(asked.topic, topics)}")
        await self.store.forget(facts)
        for part, *keys in paths:
            patch: Any = None
            for key in reversed(keys):
                patch = {key: patch}
            await self.store.update(*((patch, None) if part == "profile" else (None, patch)))
        return {"forgotten": asked.topic}

    async def _recall(self, asked: _Recall) -> JsonDict:
        known = await self.store.load()
        lines = [_line(path[1:], value) for path, value in _stored(known)]
        lines += [fact.line() for fact in self._current(known)]
        return {"facts": [lines[position] for position in best_matches(lines, asked.query, _MOST_RECALLED)]}


def _facts(known: StoredMemory) -> list[LearnedFact]:
    return [LearnedFact.model_validate(fact) for fact in known["facts"]]


def _stored(known: StoredMemory) -> list[tuple[FactPath, Any]]:
    return list(leaves({"profile": known["profile"], "preferences": known["preferences"]}))


def _storable(value: Any) -> Any:
    """PostgreSQL refuses a NUL or half a character."""
    return whole_characters(value).replace("\0", "") if isinstance(value, str) else value


def _line(path: FactPath, value: Any) -> str:
    return render_facts({".".join(path): value})
