"""Streamed replies of the model APIs, where a phrase can straddle two records."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from agentweir.events import blocks, parts
from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.json_values import as_object, as_text, first_text, items_of, lower_case
from agentweir.events.model import Event

_ANTHROPIC_EVENTS = {
    *("message_start", "message_delta", "message_stop"),
    *("content_block_start", "content_block_delta", "content_block_stop"),
}
_BEDROCK_EVENTS = {
    *("messageStart", "messageStop", "contentBlockStart", "contentBlockDelta", "contentBlockStop"),
}
_LONGEST_ID = 200


class _Fragment(NamedTuple):
    block: str
    text: str
    role: str = "assistant"


def _recognises(record: Object) -> bool:
    kind = lower_case(record.get("type"))
    # The events that carry the whole response are read as any other reply is.
    is_openai = kind.startswith("response.") and "response" not in record
    is_bedrock = len(record) <= 2 and not _BEDROCK_EVENTS.isdisjoint(record)
    return (
        is_openai
        or is_bedrock
        or kind in _ANTHROPIC_EVENTS
        or record.get("object") == "chat.completion.chunk"
    )


def _read(record: Object, context: Context) -> list[Event]:
    added: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for block, text, role in _fragments(record, context):
        if text:
            added[block, role].append(text)
    # The results of the provider's own tools come whole, in the record that opens their block.
    events = blocks.read_blocks(record.get("content_block"), "/content_block", "assistant")
    for (block, role), texts in added.items():
        tails, key = context.memories.tails, f"{role} {block}"
        text = tails.get(context.conversation, key) + "".join(texts)
        tails.put(context.conversation, key, text)
        events += parts.stamped(_growing(block, text, role), pieces=texts)
    return parts.stamped(events + _finished(record), time=record.get("created"))


def _growing(block: str, text: str, role: str) -> list[Event]:
    if role == "reasoning":
        block, found = f"reasoning {block}", parts.said("assistant", text, "")
    else:
        found = (
            parts.tool_call("streamed", text, "") if role == "call" else parts.said(role, text, "")
        )
    return parts.stamped(found, anchor=block, is_fragment=True)


def _finished(record: Object) -> list[Event]:
    """What the Responses API sends whole after its fragments, which is the same event as they."""
    item = as_object(record.get("item"))
    events = blocks.read_message(item, "/item", "assistant") if item else []
    if block := first_text(item, "id"):
        for event in events:
            if event.type != "tool_response":
                event.anchor = f"reasoning {block}" if event.is_aside else block
                event.is_fragment = True
    kind = lower_case(record.get("type"))
    text = first_text(
        as_object(record.get("part")) or record, "text", "arguments", "refusal", "input", "code"
    )
    if kind.endswith(".done") and text:
        events += _growing(first_text(record, "item_id"), text, _role_of(kind))
    return events


def _role_of(kind: str) -> str:
    return "call" if "call" in kind else "reasoning" if "reasoning" in kind else "assistant"


def _fragments(record: Object, context: Context) -> Iterator[_Fragment]:
    kind, delta = lower_case(record.get("type")), as_object(record.get("delta"))
    names, conversation = context.memories.names, context.conversation
    if kind == "message_start":
        names.put(conversation, "message", first_text(as_object(record.get("message")), "id"))
    elif kind == "content_block_delta":
        message = names.get(conversation, "message") or context.stream
        block = f"{message} {as_text(record.get('index'))}"
        yield _Fragment(block, first_text(delta, "text"))
        yield _Fragment(block, first_text(delta, "thinking"), "reasoning")
        yield _Fragment(block, first_text(delta, "partial_json"), "call")
    elif kind.startswith("response.") and "audio." not in kind:
        yield _Fragment(first_text(record, "item_id"), first_text(record, "delta"), _role_of(kind))
    elif "messageStart" in record:
        # Bedrock's messages have no id, so they are counted.
        count = names.get(conversation, "message")
        names.put(conversation, "message", str(int(count) + 1 if count.isdecimal() else 1))
    elif bedrock := as_object(record.get("contentBlockDelta")):
        block = f"{names.get(conversation, 'message')} {first_text(bedrock, 'contentBlockIndex')}"
        delta = as_object(bedrock.get("delta"))
        yield _Fragment(block, first_text(delta, "text"))
        yield _Fragment(block, first_text(as_object(delta.get("toolUse")), "input"), "call")
        thought = first_text(as_object(delta.get("reasoningContent")), "text")
        yield _Fragment(block, thought, "reasoning")
    reply = first_text(record, "id")[:_LONGEST_ID]
    for _, choice in items_of(record.get("choices")):
        block = f"{reply} {first_text(as_object(choice), 'index')[:_LONGEST_ID]}"
        delta = as_object(as_object(choice).get("delta"))
        yield _Fragment(block, first_text(delta, "content", "refusal"))
        yield _Fragment(block, first_text(delta, "reasoning_content", "reasoning"), "reasoning")
        older_call = as_object(delta.get("function_call"))
        yield _Fragment(block, first_text(older_call, "arguments"), "call")
        for _, call in items_of(delta.get("tool_calls")):
            arguments = first_text(as_object(as_object(call).get("function")), "arguments")
            yield _Fragment(f"{block} {first_text(as_object(call), 'index')}", arguments, "call")


FORMAT = LogFormat("model_stream", _recognises, _read)
