"""Separates a model's private reasoning from its reply, where the server has left both in the text."""

import json
import re

_TAGS = "think|thinking|thought|reasoning|reflection|analysis|scratchpad|seed:think|mm:think"
# Opening markers that are not XML tags, each with its closing marker: Mistral, Kimi, Cohere and Gemma.
_MARKERS = {
    "[think]": "[/think]",
    "◁think▷": "◁/think▷",
    "<|start_thinking|>": "<|end_thinking|>",
    "<|channel>thought": "<channel|>",
}
_OPENS = re.compile(rf"^[ \t]*(?:<(?P<tag>{_TAGS})>|(?P<marker>{'|'.join(map(re.escape, _MARKERS))}))", re.I | re.M)
_CLOSES = re.compile(r"(?:</think(?:ing)?>|\[/THINK\])(?P<ends_line>[ \t\r]*$)?", re.I | re.M)
_OPENS_QUOTE = re.compile(r"""["“]|(?<!\w)'""")

# gpt-oss writes a header before each part of its reply. Some servers drop the special tokens and keep the words.
_HARMONY_START = re.compile(r"\s*(?:<\|(?:start|channel)\|>|(?:analysis|final|commentary[^<\n]*)(?:<\|\w+\|>\w*)+)")
_HARMONY_BREAK = re.compile(r"<\|(?:end|call|return)\|>(?:\s*<\|start\|>)?|<\|start\|>|<\|channel\|>(?=final<\|)")
_BARE_HARMONY_START = re.compile(r"\s*analysis(?=[A-Z])")
_BARE_HARMONY_HEADER = re.compile(r"assistant(final|analysis|commentary(?: to=[\w.-]+?(?= ?(?:json|code|\{)))?)")


def strip_reasoning(text: str) -> str:
    """The text without its reasoning. A block that is never closed takes the rest of the text with it."""
    text, kept = _without_harmony(text), []
    while opening := _OPENS.search(text):
        closer = f"</{opening['tag']}>" if opening["tag"] else _MARKERS.get(opening["marker"].lower(), "[/think]")
        closing = re.compile(re.escape(closer), re.I).search(text, opening.end())
        kept.append(text[: opening.start()])
        text = text[closing.end() :] if closing else ""
    text = "".join([*kept, text])
    # Some chat templates write the opening tag themselves. A tag inside a quoted string is not theirs.
    for closing in _CLOSES.finditer(text):
        line = text[text.rfind("\n", 0, closing.start()) + 1 : closing.start()]
        if closing["ends_line"] is not None or not _OPENS_QUOTE.search(line):
            return text[closing.end() :].strip()
    return text.strip()


def _without_harmony(text: str) -> str:
    """The final channel's text, or else the first tool call, in the <tool_call> tags that the readers know."""
    if _BARE_HARMONY_START.match(text):
        text = _BARE_HARMONY_HEADER.sub(r"<|end|>\1<|message|>", text.replace("analysis", "analysis<|message|>", 1))
    elif not _HARMONY_START.match(text) and ("<|end|><|start|>" not in text or text.lstrip()[:1] in "{`"):
        return text
    preamble = ""
    for part in _HARMONY_BREAK.split(text):
        header, _, body = part.partition("<|message|>")
        if recipient := re.search(r"\bto=([\w.-]+)", header if body else ""):
            arguments = re.sub(r"^\s*(?:json|code)", "", body).strip()
            return (
                f'{preamble}\n<tool_call>{{"name": {json.dumps(recipient[1])}, "arguments": {arguments}}}</tool_call>'
            )
        if body and "final" in header:
            return body
        if "commentary" in header:
            preamble = body
    return preamble
