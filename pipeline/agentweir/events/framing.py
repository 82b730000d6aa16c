"""Takes JSON out of the lines of text around it: server-sent events, and Claude Desktop's logs."""

import re
from typing import Any, NamedTuple

from agentweir.events.context import Object
from agentweir.events.limits import count_events

_SSE_FIELD = re.compile(r"(data|event|id|retry|): ?")
_LINES = re.compile(r"([^\r\n]*+)(?:\r\n|\r|\n|\Z)")
_DESKTOP_LINE = re.compile(
    r"(\d{4}-\d\d-\d\dT[\d:.]{8,20}Z) \[([^\]]{1,200})\] \[([^\]]{1,200})\] "
)
_DESKTOP_MESSAGE = re.compile(r"Message from (?:server|client): (?=[{\[])")
_DESKTOP_END = " { metadata: undefined }"
_LEVELS = {"debug", "info", "warn", "error"}


class Unframed(NamedTuple):
    log_format: str
    """For a frame that holds no record."""
    wrapper: Object
    """The records under ``message``, and what the frame says beside them."""


def unframed(text: str) -> Unframed | None:
    text = text.lstrip("\ufeff\r\n")
    if line := _DESKTOP_LINE.match(text):
        return Unframed("mcp", _desktop_line(line))
    return _server_sent_events(text) if _SSE_FIELD.match(text) else None


def _desktop_line(line: re.Match[str]) -> Object:
    # The log of one server names it first, and the log of all of them second.
    server = line[3] if line[2] in _LEVELS else line[2]
    wrapper: Object = {"timestamp": line[1], "server": server, "connection_id": server}
    rest = line.string[line.end() :].rstrip().removesuffix(_DESKTOP_END)
    message = _DESKTOP_MESSAGE.match(rest)
    return wrapper | ({"message": rest[message.end() :]} if message else {"line": rest})


def _server_sent_events(text: str) -> Unframed | None:
    frames: list[list[str]] = [[]]
    others: list[str] = []
    for (line,) in map(re.Match.groups, _LINES.finditer(text)):
        if not line:
            frames += [[]] if frames[-1] else []
            continue
        count_events(1)
        field = _SSE_FIELD.match(line)
        if not field:
            return None
        (frames[-1] if field[1] == "data" else others).append(line[field.end() :])
    data = [joined for frame in frames if (joined := "\n".join(frame)) not in ("", "[DONE]")]
    message: Any = data[0] if len(data) == 1 else data
    return Unframed("sse", {"message": message, "name": others})
