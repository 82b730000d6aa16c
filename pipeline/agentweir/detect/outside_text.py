"""Finds the outside text in the prompts of the agents that tuning names, such as a ticket."""

from collections.abc import Sequence

from msgspec.structs import replace

from agentweir.events.identity import event_identity
from agentweir.events.model import Event, Speaker
from agentweir.events.speakers import attribute_to, speaker_of
from agentweir.rules.model import OutsideText, PromptKind, matches_any

# Outside text can hold a harness's markers, and so pass for one of its notices.
_KINDS: dict[Speaker, PromptKind] = {
    Speaker.USER: "user_prompt",
    Speaker.HARNESS: "user_prompt",
    Speaker.OPERATOR: "system_prompt",
}


def by_speaker(event: Event, entries: Sequence[OutsideText], source: str) -> list[Event]:
    """The event as the tuning has it read. The event itself is left as it is.

    A prompt that is only partly outside text becomes three reports with one identity: the whole
    prompt, so that no rule loses a match, the operator's template, and the outside text.
    """
    if event.type != "llm_input" or not (entry := _entry_for(event, entries)):
        return [event]
    text = event.content or event.fields.get("content", "")
    if not text:
        return [event]
    whole = replace(event, speaker=Speaker.OUTSIDE, same_as=event_identity(event, source))
    # Once a prompt is split, its true closing may be in another part, and this one forged.
    template, outside = _split(text, entry.after, "" if event.speaker else entry.before)
    if not template:
        return [attribute_to(Speaker.OUTSIDE, replace(whole, content=text))]
    parts = [whole, replace(whole, speaker=None, content="", fields={"content": template})]
    if outside:
        parts.append(attribute_to(Speaker.OUTSIDE, replace(whole, content=outside, fields={})))
    return parts


def _entry_for(prompt: Event, entries: Sequence[OutsideText]) -> OutsideText | None:
    kind = _KINDS.get(speaker_of(prompt))
    for entry in reversed(entries):
        if kind in entry.prompts and matches_any(prompt.agent_id, entry.agents):
            return entry
    return None


def _split(text: str, after: str, before: str) -> tuple[str, str]:
    """The template, and the text between the first ``after`` and the last ``before``.

    Outside text that repeats either of them can only make itself longer.
    """
    if (start := text.find(after)) < 0:
        return "", text
    start += len(after)
    if not before or (end := text.rfind(before, start)) < 0:
        end = len(text)
    return f"{text[:start]}\n{text[end:]}".strip(), text[start:end].strip()
