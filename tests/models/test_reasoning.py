import pytest

from etapp_langgraph.models.reasoning import strip_reasoning

CALL = '<tool_call>{"name": "functions.boil", "arguments": {"a": 1}}</tool_call>'


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Yes.<|return|>", "Yes."),
        ("Hm.<|end|><|start|>assistant<|channel|>final<|message|>Yes.", "Yes."),
        ("<|channel|>analysis<|message|>Hm, the final", ""),
        ('<|start|>assistant to=functions.boil<|channel|>commentary json<|message|>{"a": 1}<|call|>', CALL),
        ("analysisWe should agree.assistantfinalYes.", "Yes."),
        ('analysisWe boil.assistantcommentary to=functions.boil json{"a": 1}', CALL),
        ("<|channel>thought\nHm.<channel|>Yes.", "Yes."),
        ("◁think▷Hm.◁/think▷Yes.", "Yes."),
        ("<seed:think>Hm.</seed:think>Yes.", "Yes."),
    ],
)
def test_reasoning_is_removed(text, spoken):
    assert strip_reasoning(text) == spoken


@pytest.mark.parametrize(
    "text",
    ["analysis shows rain.", "final score: 3", '{"reason": "It wrote <|end|><|start|> twice."}', "Use <|channel|>."],
)
def test_a_reply_that_only_resembles_reasoning_is_kept(text):
    assert strip_reasoning(text) == text
