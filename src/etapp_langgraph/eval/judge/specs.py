"""Turning what a user gives as a judge (a spec, a model, a scorer) into a `Scorer`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel

from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.judge.local import LocalJudge
from etapp_langgraph.eval.judge.node import KeyPointJudge
from etapp_langgraph.eval.reader.specs import local_name
from etapp_langgraph.models import load_model
from etapp_langgraph.runner.benchmark import Scorer
from etapp_langgraph.schema.run import JudgeInfo
from etapp_langgraph.schema.verdict import CHECKS
from etapp_langgraph.suites.suite import Suite

JudgeLike = BaseChatModel | Scorer | str
Judges = JudgeLike | Sequence[JudgeLike] | None


def load_judge(spec: str, *, base_url: str | None = None, use_key_points: bool = True, **options: Any) -> Scorer:
    if (name := local_name(spec)) is None:
        return KeyPointJudge(load_model(spec, base_url=base_url, **options), use_key_points=use_key_points)
    if not use_key_points:
        raise EtappError("The local judge only marks key points, so it cannot run without them.")
    if options:
        raise EtappError(f"The local judge takes no options, and was given {', '.join(options)}.")
    return LocalJudge(name or None)


def resolve_judges(judges: Judges, suite: Suite | None = None) -> list[Scorer]:
    """The model judges. The checks always run, so "checks" adds none. The local judge uses the suite's checks."""
    listed = judges if isinstance(judges, Sequence) and not isinstance(judges, str) else [judges]
    scorers = [_resolve(judge) for judge in listed if judge is not None and judge != CHECKS]
    for name, count in Counter(scorer.info.name for scorer in scorers).items():
        if count > 1:
            raise EtappError(f"Two judges are named {name!r}. Tell them apart with KeyPointJudge(model, name=...).")
    return [one.with_suite(suite) if suite and isinstance(one, LocalJudge) else one for one in scorers]


def _resolve(judge: JudgeLike) -> Scorer:
    if isinstance(judge, str):
        return load_judge(judge)
    if isinstance(judge, BaseChatModel):
        return KeyPointJudge(judge)
    if not hasattr(judge, "score"):
        raise EtappError(f"A judge is a chat model, a spec or a Scorer, not {type(judge).__name__}.")
    if not isinstance(getattr(judge, "info", None), JudgeInfo) or judge.info.name == CHECKS:
        raise EtappError(f'{type(judge).__name__} needs `info = JudgeInfo(name="...")`, not named "checks".')
    return judge
