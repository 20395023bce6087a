"""A scenario of several exchanges or conversations, with its user and its clock."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, get_args

from langchain_core.language_models import BaseChatModel

from etapp_langgraph.agents.driver import AgentDriver, AgentResult
from etapp_langgraph.agents.user.model_voice import ModelVoice
from etapp_langgraph.agents.user.simulated import SimulatedUser, Voice
from etapp_langgraph.errors import EtappError, require_one_of
from etapp_langgraph.models import describe_error, load_model, model_identity
from etapp_langgraph.runner.episode import Scenario
from etapp_langgraph.sandbox import Sandbox
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.dialogue import ConversationRecord, Exchange, event_message, is_silence
from etapp_langgraph.suites.scenario import MAX_UNRELATED, Part, PlannedConversation, all_conversations
from etapp_langgraph.suites.values.scope import Scope
from etapp_langgraph.suites.values.world import edited
from etapp_langgraph.tools.ask_user import Answerer
from etapp_langgraph.tools.context import EpisodeContext, Position

HistoryMode = Literal["none", "full", "oracle"]

MAX_ANSWERS = 8
"""The most times that the user answers a reply before going on to what they say next."""


@dataclass(frozen=True, kw_only=True)
class ScenarioOptions:
    history: HistoryMode = "none"
    user: BaseChatModel | None = None
    unrelated: int | None = None
    """None leaves the number to each task."""

    def __post_init__(self) -> None:
        require_one_of("history", self.history, get_args(HistoryMode))
        if self.unrelated is not None and (type(self.unrelated) is not int or not 0 <= self.unrelated <= MAX_UNRELATED):
            raise EtappError(f"unrelated is a whole number from 0 to {MAX_UNRELATED:,}, not {self.unrelated!r}.")

    @classmethod
    def of(cls, history: HistoryMode, user: BaseChatModel | str | None, unrelated: int | None) -> "ScenarioOptions":
        return cls(history=history, user=None if user is None else load_model(user), unrelated=unrelated)

    def settings(self) -> JsonDict:
        """Those that differ from the defaults, for run.json."""
        settings = {
            "history": None if self.history == "none" else self.history,
            "user": model_identity(self.user) if self.user else None,
            "unrelated": self.unrelated,
        }
        return {name: value for name, value in settings.items() if value is not None}


class ConversationScenario(Scenario[EpisodeContext]):
    """Plays a case's conversations in one world. `new_context` takes the answerer of `ask_user`, and the notes."""

    has_user = True

    def __init__(
        self,
        scope: Scope,
        sandbox: Sandbox,
        new_context: Callable[[Answerer, str], EpisodeContext],
        options: ScenarioOptions,
    ) -> None:
        self._scope, self._sandbox, self._new_context, self._options = scope, sandbox, new_context, options
        self._voice = ModelVoice(options.user) if options.user else Voice()
        self._conversations = list(all_conversations(scope, options.unrelated))
        self._records: list[ConversationRecord] = []
        self._messages: list[JsonDict] = []
        self._results: list[AgentResult] = []
        self._transcript: list[str] = []
        super().__init__(self._open(self._conversations[0]), "")

    async def play(self, driver: AgentDriver[EpisodeContext]) -> list[AgentResult]:
        for conversation in self._conversations:
            if self._records:
                self._sandbox.move_on(conversation.time, conversation.location, undo=self._records[-1].unrelated)
                self.environment = self._open(conversation)
            driver.new_conversation(self.environment, self._user.on_interrupt)
            exchanges: list[Exchange] = []
            for part in conversation.parts:
                if (part.after is None or part.after in self._user.disclosed) and not self._user.gave_up:
                    exchanges += await self._play_part(driver, conversation, part)
                if self._broken:
                    break
            self._close(conversation, exchanges)
            if self._broken:
                break
        return self._results

    def finish(self) -> JsonDict:
        recorded: JsonDict = {"messages": tuple(self._messages), "conversations": tuple(self._records)}
        if isinstance(self._voice, ModelVoice):
            recorded["user_usage"] = self._voice.usage
        if fault := self._user.fault:
            self.fault = fault
            error = f"the simulated user failed: {describe_error(fault)}"
            recorded |= {"stop_reason": "error", "error": error, "fault": "infrastructure"}
        return recorded | self.environment.finish()

    @property
    def _broken(self) -> bool:
        return bool(self._results[-1].error or self._user.fault or self._sandbox.fault)

    def _open(self, conversation: PlannedConversation) -> EpisodeContext:
        world = self._sandbox.world
        for step in conversation.setup:
            world.replace_rows(step.table, edited(world.saved_rows(step.table), step, self._scope))
        self._user = SimulatedUser(self._scope, conversation, self._sandbox, self._voice)
        return self._new_context(self._user.ask, self._notes(conversation))

    def _notes(self, conversation: PlannedConversation) -> str:
        if self._options.history == "oracle" and conversation.stated:
            return f"# What you know from earlier conversations\n{conversation.stated}"
        return "\n".join(["# Earlier conversations", *self._transcript]) if self._transcript else ""

    async def _play_part(
        self, driver: AgentDriver[EpisodeContext], conversation: PlannedConversation, part: Part
    ) -> list[Exchange]:
        user, calls = self._user, self._sandbox.calls
        user.begin(part)
        source: Literal["request", "event", "follow_up", "answer"] = "follow_up"
        if part is conversation.parts[0]:
            source = "event" if conversation.is_event else "request"
        exchanges: list[Exchange] = []
        text: str | None = part.text
        while text is not None and len(exchanges) <= MAX_ANSWERS:
            first_call, asked, stored = len(calls), len(user.questions), len(driver.store.writes)
            self.environment.position = Position(part.name, len(exchanges))
            result = await driver.send(event_message(text) if source == "event" else text, is_event=source == "event")
            if conversation.is_event and result.stop_reason == "no_answer":
                result = replace(result, stop_reason="answered")
            if self._results:
                # Each result holds the conversation so far, and only the latest is needed.
                self._results[-1] = replace(self._results[-1], messages=())
            self._results.append(result)
            reply = "" if is_silence(result.answer) else result.answer
            answer = await user.arespond(reply, "reply") if reply and not self._broken else None
            exchanges.append(
                Exchange(
                    source=source,
                    part=part.name,
                    text=text,
                    reply=reply,
                    stop_reason=result.stop_reason,
                    calls=(first_call, len(calls)),
                    questions=tuple(user.questions[asked:]),
                    stored=tuple(driver.store.writes[stored:]),
                )
            )
            text, source = None if user.gave_up else answer, "answer"
        return exchanges

    def _close(self, conversation: PlannedConversation, exchanges: list[Exchange]) -> None:
        first = len(self._messages)
        self._messages += self._results[-1].messages
        record = ConversationRecord(
            name=conversation.name,
            time=conversation.time,
            location=conversation.location,
            unrelated=conversation.unrelated,
            checked=conversation.checked,
            notes=conversation.stated if self._options.history == "oracle" else "",
            messages=(first, len(self._messages)),
            exchanges=tuple(exchanges),
            gave_up=self._user.gave_up,
        )
        self._records.append(record)
        if self._options.history == "full":
            self._transcript.append(_as_text(record))


def _as_text(record: ConversationRecord) -> str:
    lines = [f"## {record.time:%A %Y-%m-%d %H:%M}"]
    for exchange in record.exchanges:
        lines.append(f"{'Event' if exchange.source == 'event' else 'User'}: {exchange.text}")
        lines += [f"You: {q.text}\nUser: {q.answer}" for q in exchange.questions if q.channel != "reply"]
        lines.append(f"You: {exchange.reply or '(silent)'}")
    return "\n".join(lines)
