"""The data model of checks, which score key points without a judge. docs/checks.md describes the language."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from etapp_langgraph.schema.base import Data, JsonDict
from etapp_langgraph.schema.values import Condition, Cues, Definition, Facts, Matcher

KeyPath = tuple[str | int, ...]
Names = Annotated[tuple[str, ...], BeforeValidator(lambda names: [names] if isinstance(names, str) else names)]


class Written(Data):
    """The base of models that users write in suite files. They serialize under their aliases and omit unset keys."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    @model_serializer(mode="wrap")
    def _without_absent_keys(self, dump: SerializerFunctionWrapHandler) -> JsonDict:
        return {key: value for key, value in dump(self).items() if value is not None and value != {}}


class Called(Written):
    """A successful call to any of `tools`, whose arguments match `where`."""

    tools: Names = Field(min_length=1)
    where: dict[str, Matcher] = {}

    @model_validator(mode="before")
    @classmethod
    def _names_alone(cls, data: Any) -> Any:
        return {"tools": data} if isinstance(data, str | list | tuple) else data


class Changed(Written):
    """Rows of `table` that differ at the end of the episode and match `where`."""

    table: str
    kind: Literal["added", "updated", "removed"] | None = None
    where: dict[str, Matcher] = {}
    at_most: int | None = Field(None, ge=1)
    """The most changes of this table and kind, matching or not. It stops an agent from passing by trying everything."""
    told: Definition = None
    """Values of the matching rows, which are `$item`. The answer must state one, and so report what was really done."""

    @model_validator(mode="before")
    @classmethod
    def _table_alone(cls, data: Any) -> Any:
        return {"table": data} if isinstance(data, str) else data


class Means(Written):
    """A conclusion that the answer must draw. A reader answers `question`; with no reader, the words decide."""

    question: str = Field(min_length=1)
    right: str = Field(min_length=1)
    wrong: Names = Field(min_length=1)
    right_words: Cues
    """Ways to word the right reading. One is enough, and one that the answer denies counts as the wrong reading."""
    wrong_words: Cues = None
    about: Cues = None
    """Words that name the topic. If given, `wrong_words` count only in a sentence that is on the topic."""
    warning: bool | None = None
    """True if the right reading is a warning. Playing it down ("nothing to worry about") is then a wrong reading."""

    @model_validator(mode="after")
    def _distinct_readings(self) -> Self:
        if not self.right_words:
            raise ValueError("'right_words' needs at least one way to word the right reading.")
        if len({reading.strip().casefold() for reading in (self.right, *self.wrong)} - {""}) <= len(self.wrong):
            raise ValueError("The right reading and each wrong one must differ, and none may be empty.")
        return self


class Check(Written):
    """Exactly one test of an episode."""

    called: Called | None = None
    before: tuple[Called, Called] | None = None
    changed: Changed | None = None
    said: Facts = None
    means: Means | None = None
    asked: str | None = None
    """The name of a hidden fact that the agent got by asking."""
    approval: str | None = None
    """The name of an approval that the agent requested before it acted, and whose decision it obeyed."""
    needless_questions: int | None = Field(None, ge=0)
    """The most needless questions. One about something that the agent had been told always fails."""
    silent: bool | None = None
    """True if the agent must neither speak nor change anything, and false if it must do either."""
    python: str | None = None
    """The name of one of the suite's own functions."""
    all: tuple["Check", ...] | None = Field(None, min_length=1)
    any: tuple["Check", ...] | None = Field(None, min_length=1)
    not_: "Check | None" = Field(None, alias="not")
    if_: Condition = Field(None, alias="if")
    """A condition on the case, not on the episode. It picks whether `then` or `else` applies to this persona."""
    then: "Check | None" = None
    else_: "Check | None" = Field(None, alias="else")
    wanted: str | None = Field(None, min_length=1)
    """What would pass this check, in plain words. A miss shows it in place of the check's own description."""

    @model_validator(mode="after")
    def _one_test(self) -> Self:
        keys = [name.rstrip("_") for name, value in self if value is not None and name != "wanted"]
        if {"if", "then", "else"} & set(keys):
            if keys != ["if", "then", "else"]:
                raise ValueError(f"'if', 'then' and 'else' go together and alone, but this has {', '.join(keys)}.")
        elif not keys:
            raise ValueError(
                "A check needs one of called, before, changed, said, means, asked, approval, needless_questions, "
                "silent, python, all, any, not or if."
            )
        elif len(keys) > 1:
            raise ValueError(f"A check is one test, but this has {' and '.join(keys)}. List them under 'all' or 'any'.")
        if self.said == []:
            raise ValueError("'said' needs at least one fact.")
        return self

    def parts(self) -> Iterator[tuple[KeyPath, "Check"]]:
        """The checks directly inside this one, each with the keys that lead to it."""
        for key, group in (("all", self.all), ("any", self.any)):
            for position, check in enumerate(group or ()):
                yield (key, position), check
        for key, inner in (("not", self.not_), ("then", self.then), ("else", self.else_)):
            if inner:
                yield (key,), inner

    def walk(self, path: KeyPath = ()) -> Iterator[tuple[KeyPath, "Check"]]:
        """This check and all those inside it, at any depth."""
        yield path, self
        for keys, inner in self.parts():
            yield from inner.walk((*path, *keys))
