"""The table of providers' failures, through a real client."""

import pytest
from langchain_core.messages import AIMessage, HumanMessage
from langchain_openai import ChatOpenAI

from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.models import ContextOverflow, ModelUnavailable, RequestManager, RequestRejected, ask, classify
from etapp_langgraph.models.failures import rule_of
from etapp_langgraph.models.providers import RULES, rule_for_finish
from etapp_langgraph.models.reply_check import finish_reasons, how_it_ended
from tests.support.server import Fault, completion


def error(status, message, headers=None, **fields):
    return Fault(status, {"error": {"message": message, **fields}}, headers or {})


ERRORS = {
    "bad_call": [
        error(400, "Failed to call a function.", code="tool_use_failed", failed_generation="invalid api key"),
        error(400, "Failed to generate JSON.", code="json_validate_failed"),
        error(500, "error parsing tool call: raw='{a', err=unexpected end"),
        error(500, "Failed to parse tool call arguments as JSON"),
        error(500, "unexpected tokens remaining in message header"),
        error(424, "Model produced invalid sequence as part of ToolUse."),
    ],
    "fatal": [
        error(429, "Check your plan.", type="insufficient_quota"),
        error(429, "Stopped.", code="project_spend_limit_exceeded"),
        error(429, "Stopped.", type="rate_limit_error", details={"error_code": "enforced_spend_limit_reached"}),
        error(400, "You have reached your specified workspace API usage limits."),
        error(403, "Budget limit exceeded", metadata={"limit_source": "openrouter_guardrail_budget"}),
        error(422, "Over the cap.", type="budget_exceeded"),
        error(429, "Please retry in 20s.", details=[{"violations": [{"quotaId": "GenerateRequestsPerDay"}]}]),
        error(429, "Please try again in 2h10m."),
        error(429, "You exceeded your current quota."),
        error(402, "Add credits."),
        error(400, "Renew it.", details=[{"reason": "API_KEY_INVALID"}]),
        error(401, "Who are you?"),
        error(400, "User location is not supported for the API use."),
        error(403, "No."),
        error(404, "No endpoints found that support tool use."),
        error(400, "Gone.", code="model_decommissioned"),
        error(500, "model requires more system memory (9 GiB) than is available"),
        error(404, "No."),
    ],
    "busy": [
        error(429, "You exceeded your current quota.", details=[{"retryDelay": "0s"}]),
        error(402, "Too much is in flight.", {"Retry-After": "0"}),
        error(413, "Request too large on tokens per minute (TPM): reduce the length of the messages."),
        error(429, "Slow down."),
        error(500, "Context size has been exceeded."),
        error(503, "server busy, please try again. maximum pending requests exceeded"),
    ],
    "overflow": [
        error(500, "Try a larger one.", type="exceed_context_size_error"),
        error(413, "The prompt is too long."),
        error(400, "max_tokens must be at least 1, got 0."),
        error(500, "no user query found in messages"),
    ],
    "rejected": [
        error(403, "A guardrail blocked this request."),
        error(403, "Flagged.", metadata={"flagged_input": "my credit balance is too low"}),
        error(400, "The `reasoning_content` in the thinking mode must be passed back to the API."),
        Fault(413, "<html>Request Entity Too Large</html>"),
        error(200, "Could not parse response content as the length limit was reached"),
    ],
    "transient": [error(529, "Overloaded"), error(200, "Down.", code=502), Fault(200, {"choices": None})],
}
ENDINGS = {
    "bad_call": [{"finish_reason": "error", "native_finish_reason": "MALFORMED_FUNCTION_CALL"}],
    "rejected": [
        {"finish_reason": "content_filter"},
        {"finish_reason": "RECITATION"},
        {"stop_reason": "refusal"},
        {"stopReason": "guardrail_intervened"},
        {"status": "incomplete", "incomplete_details": {"reason": "content_filter"}},
        {"prompt_feedback": {"block_reason": "OTHER"}},
    ],
    "cut_off": [
        {"finish_reason": "MAX_TOKENS"},
        {"done_reason": "length"},
        {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}},
    ],
    "transient": [{"finish_reason": "abort"}, {"finish_reason": "insufficient_system_resource"}, {"status": "failed"}],
    None: [{"finish_reason": "stop"}, {"stop_reason": "end_turn"}, {"prompt_feedback": {"block_reason": 0}}, {}],
}
RAISED = {
    "fatal": ModelSetupError,
    "busy": ModelUnavailable,
    "transient": ModelUnavailable,
    "overflow": ContextOverflow,
    "rejected": RequestRejected,
}


def test_every_rule_has_an_example_and_gives_it_its_meaning(serve):
    server, used = serve(completion("Fine.")), set()
    for meaning, faults in ERRORS.items():
        for fault in faults:
            server.respond = lambda request, fault=fault: fault
            model = ChatOpenAI(model="m", base_url=server.url, api_key="unused", max_retries=0)
            with RequestManager(retries=0).active():
                with pytest.raises(Exception) as in_own_agent:
                    model.invoke("Hello")
                if meaning == "bad_call":
                    assert how_it_ended(ask(model, [HumanMessage("Hello")])) == meaning, fault
                else:
                    with pytest.raises(RAISED[meaning]):
                        ask(model, [HumanMessage("Hello")])
            assert classify(in_own_agent.value) == meaning.replace("busy", "transient"), fault
            used.add(rule := rule_of(in_own_agent.value))
            assert rule.meaning == meaning, fault
    for meaning, endings in ENDINGS.items():
        for metadata in endings:
            reply = AIMessage("", response_metadata=metadata)
            assert how_it_ended(reply) == meaning, metadata
            used.add(rule_for_finish(finish_reasons(reply)))
    assert [rule for rule in RULES if rule not in used] == []
