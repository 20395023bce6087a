"""Test how well a LangGraph assistant fits its actions to a person, and what it notices unasked.

The names listed in `__all__` are the public API. Every submodule is internal, and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from etapp_langgraph.agents.adapter import AgentAdapter as AgentAdapter
    from etapp_langgraph.agents.adapter import AgentInput as AgentInput
    from etapp_langgraph.errors import EtappError as EtappError
    from etapp_langgraph.errors import ToolError as ToolError
    from etapp_langgraph.eval.compare import acompare as acompare
    from etapp_langgraph.eval.compare import compare as compare
    from etapp_langgraph.eval.evaluate import aevaluate as aevaluate
    from etapp_langgraph.eval.evaluate import evaluate as evaluate
    from etapp_langgraph.eval.evaluate import plan_evaluation as plan_evaluation
    from etapp_langgraph.eval.graph import build_eval_graph as build_eval_graph
    from etapp_langgraph.eval.judge.node import KeyPointJudge as KeyPointJudge
    from etapp_langgraph.eval.rejudge import ajudge_run as ajudge_run
    from etapp_langgraph.eval.rejudge import judge_run as judge_run
    from etapp_langgraph.eval.rescore import arescore as arescore
    from etapp_langgraph.eval.rescore import rescore as rescore
    from etapp_langgraph.graphs import Limits as Limits
    from etapp_langgraph.graphs import build_baseline as build_baseline
    from etapp_langgraph.graphs import build_graph as build_graph
    from etapp_langgraph.integrations.evaluator import langsmith_evaluator as langsmith_evaluator
    from etapp_langgraph.integrations.google import google_stand_ins as google_stand_ins
    from etapp_langgraph.integrations.middleware import PersonalizationMiddleware as PersonalizationMiddleware
    from etapp_langgraph.integrations.proactive_middleware import ProactiveMiddleware as ProactiveMiddleware
    from etapp_langgraph.integrations.stand_in_middleware import StandInMiddleware as StandInMiddleware
    from etapp_langgraph.memory import MemoryState as MemoryState
    from etapp_langgraph.memory import build_memory as build_memory
    from etapp_langgraph.memory import render_memory as render_memory
    from etapp_langgraph.memory.store import aload_memory as aload_memory
    from etapp_langgraph.memory.store import asave_memory as asave_memory
    from etapp_langgraph.memory.store import aupdate_memory as aupdate_memory
    from etapp_langgraph.memory.store import load_memory as load_memory
    from etapp_langgraph.memory.store import save_memory as save_memory
    from etapp_langgraph.memory.store import update_memory as update_memory
    from etapp_langgraph.models import load_model as load_model
    from etapp_langgraph.results.gates import check_gates as check_gates
    from etapp_langgraph.results.report import records as records
    from etapp_langgraph.runner.benchmark import Scorer as Scorer
    from etapp_langgraph.runner.options import Budget as Budget
    from etapp_langgraph.runner.options import RequestPolicy as RequestPolicy
    from etapp_langgraph.runner.options import RunListener as RunListener
    from etapp_langgraph.runner.options import RunWarning as RunWarning
    from etapp_langgraph.runner.plan import RunPlan as RunPlan
    from etapp_langgraph.runs.run import Run as Run
    from etapp_langgraph.runs.run import load_run as load_run
    from etapp_langgraph.sandbox import Sandbox as Sandbox
    from etapp_langgraph.sandbox import World as World
    from etapp_langgraph.sandbox import sandbox_tool as sandbox_tool
    from etapp_langgraph.schema.episode import Episode as Episode
    from etapp_langgraph.schema.run import CaseCard as CaseCard
    from etapp_langgraph.schema.run import JudgeInfo as JudgeInfo
    from etapp_langgraph.schema.verdict import Mark as Mark
    from etapp_langgraph.schema.verdict import Verdict as Verdict
    from etapp_langgraph.spectrum.evaluate import aevaluate_spectrum as aevaluate_spectrum
    from etapp_langgraph.spectrum.evaluate import evaluate_spectrum as evaluate_spectrum
    from etapp_langgraph.spectrum.evaluate import plan_spectrum as plan_spectrum
    from etapp_langgraph.spectrum.recorder import get_spectrum_tools as get_spectrum_tools
    from etapp_langgraph.spectrum.suites import load_spectrum_suite as load_spectrum_suite
    from etapp_langgraph.suites import load_suite as load_suite
    from etapp_langgraph.suites.suite import Suite as Suite
    from etapp_langgraph.tools import EtappToolkit as EtappToolkit
    from etapp_langgraph.tools import ToolRetriever as ToolRetriever
    from etapp_langgraph.tools import get_ask_user_tool as get_ask_user_tool
    from etapp_langgraph.tools import get_search_tools as get_search_tools
    from etapp_langgraph.tools import get_tools as get_tools
    from etapp_langgraph.tools.stand_in import stand_in as stand_in
    from etapp_langgraph.training.environment import TrainingEnvironment as TrainingEnvironment
    from etapp_langgraph.training.prompts.optimize import optimize as optimize
    from etapp_langgraph.training.reward import check_reward as check_reward
    from etapp_langgraph.validation.calibration import acalibrate as acalibrate
    from etapp_langgraph.validation.calibration import calibrate as calibrate
    from etapp_langgraph.validation.suite.validate import validate_suite as validate_suite

# Imported on first use, so that `etapp --help` does not wait for LangChain.
_EXPORTS = {
    "agents.adapter": ("AgentAdapter", "AgentInput"),
    "errors": ("EtappError", "ToolError"),
    "eval.compare": ("acompare", "compare"),
    "eval.evaluate": ("aevaluate", "evaluate", "plan_evaluation"),
    "eval.graph": ("build_eval_graph",),
    "eval.judge.node": ("KeyPointJudge",),
    "eval.rejudge": ("ajudge_run", "judge_run"),
    "eval.rescore": ("arescore", "rescore"),
    "graphs": ("Limits", "build_baseline", "build_graph"),
    "integrations.evaluator": ("langsmith_evaluator",),
    "integrations.google": ("google_stand_ins",),
    "integrations.middleware": ("PersonalizationMiddleware",),
    "integrations.proactive_middleware": ("ProactiveMiddleware",),
    "integrations.stand_in_middleware": ("StandInMiddleware",),
    "memory": ("MemoryState", "build_memory", "render_memory"),
    "memory.store": ("aload_memory", "asave_memory", "aupdate_memory", "load_memory", "save_memory", "update_memory"),
    "models": ("load_model",),
    "results.gates": ("check_gates",),
    "results.report": ("records",),
    "runner.benchmark": ("Scorer",),
    "runner.options": ("Budget", "RequestPolicy", "RunListener", "RunWarning"),
    "runner.plan": ("RunPlan",),
    "runs.run": ("Run", "load_run"),
    "sandbox": ("Sandbox", "World", "sandbox_tool"),
    "schema.episode": ("Episode",),
    "schema.run": ("CaseCard", "JudgeInfo"),
    "schema.verdict": ("Mark", "Verdict"),
    "spectrum.evaluate": ("aevaluate_spectrum", "evaluate_spectrum", "plan_spectrum"),
    "spectrum.recorder": ("get_spectrum_tools",),
    "spectrum.suites": ("load_spectrum_suite",),
    "suites": ("load_suite",),
    "suites.suite": ("Suite",),
    "tools": ("EtappToolkit", "ToolRetriever", "get_ask_user_tool", "get_search_tools", "get_tools"),
    "tools.stand_in": ("stand_in",),
    "training.environment": ("TrainingEnvironment",),
    "training.prompts.optimize": ("optimize",),
    "training.reward": ("check_reward",),
    "validation.calibration": ("acalibrate", "calibrate"),
    "validation.suite.validate": ("validate_suite",),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
