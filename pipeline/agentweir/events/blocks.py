"""Messages and content blocks. MCP, the model APIs and OpenTelemetry spell them much alike."""

import base64
import re
from collections.abc import Iterator
from typing import Any

from agentweir.events import parts
from agentweir.events.context import Object
from agentweir.events.dialects import standard_block, standard_message
from agentweir.events.failures import any_failure, failure_flag
from agentweir.events.json_values import (
    as_object,
    as_text,
    first_text,
    first_value,
    items_of,
    lower_case,
    prose_in,
)
from agentweir.events.model import EVERY_ROLE, Event, Speaker

_TEXT = {"", "text", "input_text", "output_text", "summary_text", "reasoning_text", "refusal"}
_THOUGHTS = {"thinking", "reasoning", "compaction"}
_FETCHED = {"document", "search_result", "resource", "resource_link", "web_search_result"}
_MEDIA = {
    *("image", "image_url", "input_image", "audio", "input_audio", "output_audio", "video"),
    *("redacted_thinking", "computer_screenshot", "image_generation_call", "item_reference"),
}
_FILES = {"blob", "file", "input_file", "base64"}
_CALL = ("tool_use", "_call", "approval_request")
_RESULT = ("tool_result", "_call_output", "_call_response")
_NO_TEXT = {
    *("type", "id", "call_id", "tool_use_id", "status", "role", "mimeType", "media_type"),
    *("cache_control", "encrypted_content", "signature", "is_error"),
}
_MESSAGE_TEXTS = ("content", "parts", "contents", "text", "refusal")
_CALLS_BESIDE = frozenset(
    {"tool_calls", "function_call", "function_call_name", "function_call_arguments_json"}
)
_TOOL_LISTS = {"mcp_list_tools", "mcp_tool_listing", "additional_tools", "tool_search_output"}
_GROUPS_OF_TOOLS = ("functionDeclarations", "function_declarations", "tools")
_ARGUMENTS = ("arguments", "input", "action", "queries", "code", "operation", "args")
_CALL_OUTPUTS = ("output", "outputs", "results", "error")
_DATA_URL = re.compile(r"data:([^,]{0,200});base64,")
_TEXTUAL_MIME = re.compile(r"text/|json|xml|yaml|javascript|markdown|csv|x-sh", re.I)


def read_messages(messages: Any, path: str, role: str = "user") -> list[Event]:
    """The events of a list of messages. ``role`` is for those that give none."""
    events = []
    for where, message in items_of(messages, path):
        events += read_message(message, where, role)
    return events


def read_message(message: Any, path: str, role: str = "user") -> list[Event]:
    if type(message) is not dict:
        return read_blocks(message, path, role)
    message = standard_message(message)
    kind = lower_case(message.get("type"))
    if kind in _TOOL_LISTS or ("role" not in message and kind not in ("", "message")):
        return _read_block(message, path, role)
    role = lower_case(message.get("role")) or role
    events = []
    if thought := first_text(message, "reasoning_content"):
        events += parts.reasoning([thought], path)
    for key in filter(message.get, _MESSAGE_TEXTS):
        if parts.is_tool_role(role) and not _holds_results(message[key]):
            name, call_id = first_text(message, "name"), first_text(message, "tool_call_id", "id")
            texts, failed = texts_of(message[key]), failure_flag(message)
            events += parts.tool_result(texts, f"{path}/{key}", name, call_id, failed)
        else:
            events += read_blocks(message[key], f"{path}/{key}", role)
    if not _CALLS_BESIDE.isdisjoint(message):
        events += _calls_beside(message, path, events)
    if not events and not {"role", "content", "parts"} & message.keys():
        return _read_block(message, path, role)
    return events


def _calls_beside(message: Object, path: str, in_content: list[Event]) -> list[Event]:
    """The calls that a message lists beside its content. LangChain has them in both."""
    calls = []
    for key in ("tool_calls", "function_call"):
        for where, call in items_of(message.get(key), f"{path}/{key}"):
            calls += _call(call if type(call) is dict else {"arguments": call}, where)
    if "function_call_name" in message or "function_call_arguments_json" in message:
        name = first_text(message, "function_call_name")
        calls += parts.tool_call(name, message.get("function_call_arguments_json"), path)
    known = {(event.call_id, event.content) for event in in_content if calls and event.call_id}
    return [call for call in calls if (call.call_id, call.content) not in known]


def read_blocks(content: Any, path: str, role: str) -> list[Event]:
    events = []
    for where, block in items_of(content, path):
        if type(block) is dict:
            events += _read_block(block, where, role)
        else:
            events += parts.said(role, as_text(block), where)
    return events


def is_block(value: Object) -> bool:
    """Whether an object that was found outside a message is plainly a call, a result or a text."""
    block = standard_block(value)
    kind = lower_case(block.get("type"))
    if kind.endswith(_CALL + _RESULT):
        return not {"id", "call_id", "name", "tool_use_id"}.isdisjoint(block)
    return kind in _THOUGHTS or (kind in _TEXT and bool(kind) and type(block.get("text")) is str)


def _read_block(block: Object, path: str, role: str) -> list[Event]:
    if block.get("part_kind") == "system-prompt":
        return read_message(block, path)
    block = standard_block(block)
    kind = lower_case(block.get("type"))
    if kind in _TOOL_LISTS:
        server = first_text(block, "server_label", "mcp_server_name")
        return parts.stamped(read_tools(block.get("tools"), f"{path}/tools"), server=server)
    if kind.endswith(_RESULT):
        body = first_value(block, "content", "output", "response", "result", kind)
        texts = [*texts_of(body), as_text(block.get("structuredContent"))]
        call_id = first_text(block, "tool_use_id", "toolUseId", "call_id", "id")
        return parts.tool_result(
            texts, path, first_text(block, "name"), call_id, _failed(block, body)
        )
    if kind in _MEDIA:
        return []
    if kind.endswith(_CALL):
        return _call(block, path)
    if kind in _FETCHED or kind in _FILES:
        return parts.tool_result(texts_of(block), path)
    if kind in _THOUGHTS:
        keys = ("thinking", "content", "summary", "text")
        return parts.reasoning([text for key in keys for text in texts_of(block.get(key))], path)
    if kind not in _TEXT:
        return []
    if text := first_text(block, "text", "content", "refusal"):
        said = parts.said(role, text, path)
        return said + _citations(block, path) if "citations" in block else said
    # A message may be any JSON, but this may also be a block of a kind that has no type.
    events = parts.said(role, _leftovers(block), path) if prose_in(block) else []
    if not any(event.content for event in events):
        return []
    return parts.stamped(
        events, guessed_key="content", also_read_as=EVERY_ROLE, speaker=Speaker.UNKNOWN
    )


def _failed(result: Object, body: Any) -> bool | None:
    """The flag of a result's block, or of what a provider's own tool puts within it."""
    if type(body) is str:
        return failure_flag(result)
    inner = as_object(body)
    kind = lower_case(inner.get("type"))
    if kind.endswith("_tool_result_error"):
        return True
    runs = [as_object(run).get("outcome") for run in body] if type(body) is list else []
    own = [inner] if kind.endswith("code_execution_result") else runs
    return any_failure(*map(failure_flag, [result, *own]))


def _citations(block: Object, path: str) -> list[Event]:
    """What an answer quotes from a page. It is all of a search's result that the log shows."""
    cited = [first_text(as_object(c), "cited_text") for _, c in items_of(block.get("citations"))]
    return parts.stamped(parts.tool_result(cited, f"{path}/citations"), is_aside=True)


def _call(block: Object, path: str) -> list[Event]:
    inner = first_value(block, "function", "custom", "server_tool_call")
    call = {**block, **as_object(inner)}
    name, call_id = first_text(call, "name"), first_text(block, "call_id", "id")
    arguments = first_value(call, *_ARGUMENTS)
    if arguments is None and not name:
        arguments = inner or _leftovers({k: v for k, v in call.items() if k not in _CALL_OUTPUTS})
    events = parts.tool_call(name, arguments, path, call_id)
    # A tool that the provider runs has its result in the same item.
    if texts := [text for key in _CALL_OUTPUTS if key in call for text in texts_of(call[key])]:
        failed = True if call.get("error") else failure_flag(call)
        events += parts.tool_result(texts, path, name, call_id, failed)
    return parts.stamped(events, server=first_text(block, "server_label", "server_name"))


def read_tools(tools: Any, path: str) -> list[Event]:
    events = []
    for where, tool in items_of(tools, path):
        # A group has no name of its own. Any other object is a tool, and is read whole.
        group = as_object(tool) if "name" not in as_object(tool) else {}
        key = next((key for key in _GROUPS_OF_TOOLS if type(group.get(key)) is list), None)
        members = items_of(group[key], f"{where}/{key}") if key else [(where, tool)]
        events += [event for at, member in members for event in parts.tool_definition(member, at)]
    return events


def texts_of(content: Any) -> Iterator[str]:
    """The texts of a tool's output. What is not a list of known blocks is one text, as JSON."""
    if type(content) is str:
        yield content
    elif type(content) is list and any(_kind_of_block(item) for item in content):
        for item in content:
            yield from texts_of(item)
    elif not (kind := _kind_of_block(content)):
        if content not in (None, [], {}):
            yield as_text(content)
    elif kind == "result" or kind in _FETCHED:
        rest = dict(content)
        for key in ("content", "resource", "source"):
            if type(rest.get(key)) in (dict, list):
                body = rest.pop(key)
                yield from resource_texts(body) if key == "resource" else texts_of(body)
        yield _leftovers(rest)
    elif kind in _FILES or kind in _MEDIA:
        if kind in _FILES:
            file = {**content, **as_object(content.get("file"))}
            mime = first_text(file, "mime_type", "media_type")
            yield decoded_file(first_value(file, "content", "data", "file_data"), mime)
        # A tool's own JSON can look like a block: {"type": "video", "source": ..., "title": ...}.
        yield from prose_in(content)
    elif kind in _TEXT:
        key = next((key for key in ("text", "content", "data") if content.get(key)), "text")
        yield as_text(content.get(key))
        yield _leftovers({other: value for other, value in content.items() if other != key})


def resource_texts(resource: Any) -> Iterator[str]:
    if type(resource) is not dict:
        yield as_text(resource)
        return
    yield as_text(resource.get("text"))
    yield decoded_file(resource.get("blob"), first_text(resource, "mimeType") or "text/plain")
    yield _leftovers({key: value for key, value in resource.items() if key not in ("text", "blob")})


def _kind_of_block(value: Any) -> str:
    if type(value) is not dict:
        return ""
    kind = lower_case(value.get("type"))
    if not kind:
        blocks = value.get("content")
        return "result" if type(blocks) is list and any(map(_has_type, blocks)) else ""
    if kind in _MEDIA or kind in _FILES:
        # A file listing also says "type": "file", but carries no data.
        is_data = {"data", "source", "image_url", "file_data", "mime_type"} & value.keys()
        return kind if is_data or "file_data" in as_object(value.get("file")) else ""
    return kind if kind in _TEXT or kind in _FETCHED else ""


def _has_type(value: Any) -> bool:
    return type(value) is dict and "type" in value


def _holds_results(content: Any) -> bool:
    blocks = (standard_block(as_object(block)) for _, block in items_of(content))
    return any(lower_case(block.get("type")).endswith(_RESULT) for block in blocks)


def _leftovers(block: Object) -> str:
    """Whatever else of a block might be text."""
    rest = {
        k: v
        for k, v in block.items()
        if type(v) in (str, dict, list) and v and (k not in _NO_TEXT or prose_in(v))
    }
    return as_text(rest) if rest else ""


def decoded_file(blob: object, mime: str) -> str:
    """The text within base64. The sender chose the MIME type, so any valid UTF-8 counts."""
    if not isinstance(blob, str):
        return ""
    if url := _DATA_URL.match(blob):
        mime, blob = url[1], blob[url.end() :]
    if " " in blob:
        return blob
    try:
        data = base64.b64decode(blob + "==")
        return data.decode("utf-8", "replace" if _TEXTUAL_MIME.search(mime) else "strict")
    except UnicodeDecodeError:
        return ""
    except ValueError:
        return blob
