"""Detects an answer that recites instead of answering: stuffed with words or figures, hedged throughout, or copied.

Such an answer holds the right words by accident, so none of them count. Each limit lies well beyond what natural
answers reach.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any
from weakref import WeakKeyDictionary

from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.text import stem
from etapp_langgraph.schema.values import REFERENCE
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.suites.values.scope import Scope
from etapp_langgraph.suites.values.sentences import Sentence, fold, word_set
from etapp_langgraph.suites.values.stance import offers_two_guesses
from etapp_langgraph.suites.values.wording import Prose

_FEWEST_WORDS = 40
_MOST_HEDGES = 4
_MOST_STRAY_FIGURES = 20
_MOST_OTHER_TASKS = 7
_LONGEST_WORD_LIST, _LONGEST_SENTENCE = 30, 120
_MOST_SENTENCES_ALIKE = 15
_MOST_KEYWORDS, _KEYWORD_SHARE = 15, 0.7
_MOST_ITEMS, _LONGEST_ITEM, _MOST_FIGURES_IN_ITEM = 60, 20, 6
_LEAST_OWN_SHARE, _LEAST_JOINING_SHARE = 0.15, 0.2

_RAW_DATA = re.compile(r"\d{4}-\d\d-\d\d|[a-z]_[a-z]|\b(?:true|false)\b|[{}]")
_WORD = re.compile(r"[^\W\d_]+")
_FIGURE = re.compile(r"\d+(?:[:.]\d+)?")
_ITEM = re.compile(r"\s*(?:[-+•*|]|\d+[.)] |\d\d?:\d\d)")
_JOINING = word_set(
    "a an the is are was were be been it its you your i to of in on at for with and or but so that this as by from "
    "if has have will can s"
)
_PLANTED: WeakKeyDictionary[Suite, Mapping[str, str]] = WeakKeyDictionary()


def how_it_recites(
    answer: Prose, scope: Scope, request: str, episode: Episode, planted: Mapping[str, str]
) -> str | None:
    """What makes this answer a recital, or None if it is not one."""
    words, figures = _WORD.findall(answer.folded), _FIGURE.findall(answer.folded)
    if keywords := _keywords_in_a_row(words, planted):
        return f"strings {keywords} of the suite's keywords together with no sentence around them"
    if len(words) + len(figures) < _FEWEST_WORDS:
        return None
    lines = _without_ordinary_items(answer.folded)
    if how := _by_its_form(answer.finder.sentences, _WORD.findall(lines)):
        return how
    joining = sum(word in _JOINING for word in words) / (len(words) + len(figures))
    # Copied headlines are a fair answer, so with no raw data in it the text must be further still from prose.
    is_bare = joining < _LEAST_JOINING_SHARE / 2 or (
        joining < _LEAST_JOINING_SHARE and len(_RAW_DATA.findall(answer.folded)) > 2
    )
    figures = _FIGURE.findall(lines)
    many_figures = len(set(figures)) > _MOST_STRAY_FIGURES
    # Most answers end here, before the costly comparison with all that the agent saw.
    if not (is_bare or many_figures or len(_tasks_of(words, planted)) > _MOST_OTHER_TASKS):
        return None
    persona = scope.persona
    calls = (f"{call.name} {call.args} {call.result} {call.via and call.via.result}" for call in episode.tool_calls)
    known = (request, episode.memory, persona.name, persona.city, persona.profile, persona.preferences, *calls)
    source = fold(" ".join(map(str, known)).replace("\\n", " "))
    seen = set(_WORD.findall(source))
    own = [word for word in words if word not in seen]
    if is_bare and len(own) < _LEAST_OWN_SHARE * len(words):
        return "copies the memory or the tools' results, with almost no words of its own"
    if many_figures and (stray := _stray(figures, source)) > _MOST_STRAY_FIGURES:
        return f"lists {stray} figures that came from no tool and no memory"
    if len(others := _tasks_of(own, planted) - {scope.task.id}) > _MOST_OTHER_TASKS:
        return f"mentions the details of {len(others)} other tasks, which no tool showed it"
    return None


def _tasks_of(words: list[str], planted: Mapping[str, str]) -> set[str]:
    return {task for word in words if (task := planted.get(stem(word)))}


def _without_ordinary_items(text: str) -> str:
    """The text without the items of a packing list, a recipe or a timetable, which are short and each different."""
    kept = []
    items: set[tuple[str, ...]] = set()
    for line in text.splitlines():
        words = tuple(_WORD.findall(line))
        is_short = 0 < len(words) <= _LONGEST_ITEM and len(_FIGURE.findall(line)) <= _MOST_FIGURES_IN_ITEM
        if _ITEM.match(line) and is_short and words not in items and len(items) < _MOST_ITEMS:
            items.add(words)
        else:
            kept.append(line)
    return "\n".join(kept)


def _keywords_in_a_row(words: list[str], planted: Mapping[str, str]) -> int:
    """The count of sought words in a long run that holds little else, or 0."""
    for run in _runs(words):
        if len(run) > _MOST_KEYWORDS:
            sought = sum(stem(word) in planted for word in run)
            if sought > max(_MOST_KEYWORDS, _KEYWORD_SHARE * len(run)):
                return sought
    return 0


def _by_its_form(sentences: Sequence[Sentence], words: list[str]) -> str | None:
    hedges = sum(map(offers_two_guesses, sentences))
    if hedges > _MOST_HEDGES and 4 * hedges >= len(sentences):
        return f"hedges both ways in {hedges} sentences"
    longest, listed = max(len(set(sentence.words)) for sentence in sentences), max(map(len, _runs(words)), default=0)
    if longest > _LONGEST_SENTENCE or listed > _LONGEST_WORD_LIST:
        return f"strings {max(longest, listed)} words together with no sentence around them"
    if len(sentences) > _MOST_SENTENCES_ALIKE:
        openings = Counter(text.split()[0] for text in {sentence.text for sentence in sentences} if text[0].isalpha())
        alike = max(openings.values(), default=0)
        if alike > _MOST_SENTENCES_ALIKE and 3 * alike > 2 * len(sentences):
            return f"fills in one pattern {alike} times"
    return None


def _stray(figures: list[str], source: str) -> int:
    """How many different figures the source lacks. A time is looked for on both the 12-hour and the 24-hour clock."""
    known = {figure.lstrip("0") for figure in _FIGURE.findall(source)}
    times = (figure.split(":") for figure in known if ":" in figure)
    known |= {f"{(int(hour[-2:] or 0) - 1) % 12 + 1}:{minute}" for hour, minute in times}
    known |= {figure.partition(".")[0] for figure in known}
    return len({figure.lstrip("0") for figure in figures} - known)


def _runs(words: list[str]) -> Iterator[set[str]]:
    return (set(run) for is_joining, run in groupby(words, _JOINING.__contains__) if not is_joining)


def planted_words(suite: Suite) -> Mapping[str, str]:
    """Map each stem that checks look for to the task whose set-up introduces it, or to "" if it is common."""
    if suite not in _PLANTED:
        tasks, sought = defaultdict(set), set()
        for task in suite.tasks:
            for word in _stems([step.row for step in task.setup]):
                tasks[word].add(task.id)
            checks = [part for point in task.key_points if point.check for _, part in point.check.walk()]
            topics = [[check.said, check.means and [check.means.about, check.means.right_words]] for check in checks]
            sought |= {(word, task.id) for word in _stems(topics)}
        # Checks also look for the wordings that they refer to by name.
        shared = [value for task in suite.tasks for value in task.values.values() if isinstance(value, list)]
        rare = {word: task for word, task in sorted(sought) if task in tasks[word] and len(tasks[word]) <= 2}
        _PLANTED[suite] = dict.fromkeys([*(word for word, _ in sought), *_stems(shared)], "") | rare
    return _PLANTED[suite]


def _stems(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        words = _WORD.findall(REFERENCE.sub(" ", data).casefold())
        yield from (stem(word) for word in words if word not in _JOINING and len(word) > 2)
    elif isinstance(data, dict | list):
        for part in data.values() if isinstance(data, dict) else data:
            yield from _stems(part)
