"""Tells who wrote a text. A "user" role is no proof: producers put much else into such messages."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from agentweir.events.model import Event, Speaker

_BY_TYPE = {
    "llm_input": Speaker.USER,
    "llm_output": Speaker.AGENT,
    "tool_call": Speaker.AGENT,
    "tool_response": Speaker.OUTSIDE,
    "multi_agent_message": Speaker.OUTSIDE,
}


class Marker(NamedTuple):
    """How a producer sets off a part of a prompt that the user did not write."""

    speaker: Speaker
    opening: str
    """A regex without groups, which must match at the start of a line."""
    closing: str = ""
    """The part ends with the last of these, since its own text could hold one too.

    The operator's ends with the first. Without one, a part ends with the message.
    """


def tag(speaker: Speaker, name: str) -> Marker:
    """The marker of a part within ``<name>`` and ``</name>``."""
    return Marker(speaker, f"<{re.escape(name)}[ >]", f"</{name}>")


COMMON_MARKERS = (
    # The ReAct prompt of smolagents, LlamaIndex, LangChain and CrewAI.
    # It opens a message, or follows a call. People write the word too, and templates explain it.
    Marker(Speaker.OUTSIDE, r"(?<=^\n)(?:Call id: \S{1,100}\n)?Observation:"),
    Marker(Speaker.OUTSIDE, r"Action Input:(?! the input to the action\n).*+\n++Observation:"),
    # DSPy's trajectory.
    Marker(Speaker.OUTSIDE, r"\[\[ ## observation_\d++ ## \]\]"),
    # What Google ADK tells an agent of the others' turns.
    Marker(Speaker.HARNESS, r"(?<=^\n)For context:(?:\s*+\Z| below is a transcript of)"),
    Marker(Speaker.AGENT, r"\[\w{1,100}\] called tool `"),
    Marker(Speaker.OUTSIDE, r"\[\w{1,100}\] (?:said:|`[^`\n]{1,100}` tool returned result:)"),
    # The chat templates of models that have no role for tools.
    *(tag(Speaker.OUTSIDE, name) for name in ("tool_response", "tool_result", "tool_output")),
    tag(Speaker.OUTSIDE, "function_results"),
)


def speaker_of(event: Event) -> Speaker:
    """The speaker that a reader found, or else the one that the event's type implies."""
    if event.speaker:
        return event.speaker
    if event.type == "llm_input" and not event.content:
        return Speaker.OPERATOR
    return _BY_TYPE.get(event.type, Speaker.UNKNOWN)


def attribute_to(speaker: Speaker, event: Event) -> Event:
    """Names the speaker of a message. The rules for tool output also read what outsiders wrote."""
    event.speaker = speaker
    if speaker is Speaker.OUTSIDE and event.type != "tool_response" and not event.also_read_as:
        event.also_read_as = ("tool_response",)
    return event


class PromptSplitter:
    """Finds the marked parts of prompts, whichever route a producer's prompt came by.

    Anyone can type a marker. So each part stays a prompt, and no rule stops reading it.
    """

    def __init__(self, markers: Iterable[Marker]) -> None:
        self._markers = [*dict.fromkeys(markers)]
        openings = "|".join(f"({marker.opening})" for marker in self._markers)
        # With a literal first, the search skips from one line to the next.
        self._opening = re.compile(rf"\n[ \t]*+(?:{openings})")

    def split(self, events: list[Event]) -> list[Event]:
        """The events, with one for each speaker of a prompt."""
        result = []
        for event in events:
            if event.type == "llm_input" and event.content and not event.speaker:
                result += self._by_speaker(event)
            else:
                result.append(event)
        return result

    def _by_speaker(self, prompt: Event) -> list[Event]:
        texts: dict[Speaker, list[str]] = {Speaker.USER: []}
        for speaker, text in self._parts("\n" + prompt.content):
            if text := text.strip():
                texts.setdefault(speaker, []).append(text)
        spoken = {speaker: own for speaker, own in texts.items() if own}
        if len(texts) == 1:
            return [prompt]
        if len(spoken) == 1:
            return [attribute_to(next(iter(spoken)), prompt)]
        return [
            attribute_to(speaker, _with_text(prompt, "\n".join(own)))
            for speaker, own in spoken.items()
        ]

    def _parts(self, text: str) -> Iterator[tuple[Speaker, str]]:
        position = 0
        while found := self._opening.search(text, position):
            speaker, _, closing = self._markers[(found.lastindex or 1) - 1]
            # The operator's part must not reach to a closing within the outside text after it.
            find = text.find if speaker is Speaker.OPERATOR else text.rfind
            last = find(closing, found.end()) if closing else -1
            end = len(text) if last < 0 else last + len(closing)
            yield Speaker.USER, text[position : found.start()]
            yield speaker, text[found.start() : end]
            position = end
        yield Speaker.USER, text[position:]


def _with_text(prompt: Event, text: str) -> Event:
    fields = {name: text if own == prompt.content else own for name, own in prompt.fields.items()}
    return replace(prompt, content=text, fields=fields)
