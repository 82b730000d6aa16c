"""Takes out of a result what it only repeats, such as the text that its call wrote to a file.

Rules have read that text already, in its true role. All the rest stays a tool's output.
"""

import re
from collections.abc import Iterable, Sequence
from heapq import nlargest
from typing import Any

from agentweir.events import parts
from agentweir.events.context import Context
from agentweir.events.identity import event_identity
from agentweir.events.json_values import MOST_LAYERS, as_text, embedded, prose_in
from agentweir.events.memory import LONGEST_ORIGINAL
from agentweir.events.model import Event

_MOST_SEARCHES = 8
# JSON spells these characters as they are. A shorter run can recur by chance.
_UNESCAPED_RUN = re.compile(r'[^"\\\x00-\x1f]{16,}+')
# Listings number their lines, and diffs sign them.
_MARGIN = re.compile(r"(?:[\s+-]++|\d++[\N{RIGHTWARDS ARROW}\t|:])*+")


def remove_echoes(events: Sequence[Event], context: Context) -> None:
    """Takes each call's text out of its result, in this record or a later one."""
    for event in events:
        if not event.call_id:
            continue
        originals, scope = context.memories.originals, context.conversation
        if event.type != "tool_call":
            remove_echo(event, originals.get(scope, f"call {event.call_id}"), context)
        elif len(event.content) <= LONGEST_ORIGINAL:
            originals.put(scope, f"call {event.call_id}", event.content)


def remove_echo(result: Event, arguments: str, context: Context) -> None:
    """Takes a call's prose out of its result. A path or a link is one word, and stays."""
    if not (written := prose_in(embedded(arguments))):
        return
    texts = _texts(result)
    for argument in sorted(written, key=len, reverse=True)[:_MOST_SEARCHES]:
        run = _bare(max(_UNESCAPED_RUN.findall(argument), key=len, default=""))
        if run and any(run in text for text in texts):
            remove_copies(result, written, context)
            return


def remember(text: str, key: str, context: Context) -> None:
    """Adds to the texts that ``recalled`` gives. The oldest make room."""
    context.memories.originals.put(context.conversation, key, f"{recalled(key, context)}\n{text}")


def recalled(key: str, context: Context) -> str:
    return context.memories.originals.get(context.conversation, key)


def remove_copies(result: Event, originals: Iterable[str], context: Context) -> None:
    """Takes the lines of other texts out of a result. One that has an id keeps its identity."""
    texts = _texts(result)
    copies = _Copies([*originals])
    if (rest := [copies.removed_from(text) for text in texts]) == texts:
        return
    if result.id or result.anchor:
        parts.stamped([result], session_id=context.session_id, agent_id=context.agent_id)
        result.same_as = event_identity(result, "")
    result.content, *more = [text for text in rest if _bare(text)] or [""]
    result.more, result.pieces = {"": more} if more else None, texts
    result.is_bare_name = not result.content


class _Copies:
    def __init__(self, originals: list[str]) -> None:
        self._lines = {_bare(line) for text in originals for line in text.split("\n")} - {""}
        one_liners = (text.strip() for text in originals if "\n" not in text and text.strip())
        self._quotations = tuple(nlargest(_MOST_SEARCHES, one_liners, key=len))

    def removed_from(self, value: Any, layer: int = 0) -> Any:
        if type(value) is dict:
            return {key: self.removed_from(child, layer) for key, child in value.items()}
        if type(value) is list:
            return [self.removed_from(child, layer) for child in value]
        if type(value) is not str:
            return value
        lines = [line for line in value.split("\n") if _bare(line) not in self._lines]
        rest = [self._within_json(self._without_quotation(line), layer) for line in lines]
        return self._within_json("\n".join(rest), layer) if len(rest) > 1 else "".join(rest)

    def _within_json(self, text: str, layer: int) -> str:
        if layer >= MOST_LAYERS or (inner := embedded(text)) is text:
            return text
        rest = self.removed_from(inner, layer + 1)
        return text if rest == inner else as_text(rest)

    def _without_quotation(self, line: str) -> str:
        """The label alone, of a line such as ``Task created: TEXT``."""
        unquoted = line.rstrip('"')
        for text in self._quotations if unquoted.endswith(self._quotations) else ():
            label = unquoted.removesuffix(text).rstrip(' "')
            if unquoted.endswith(text) and label.endswith(":"):
                return label
        return line


def _bare(line: str) -> str:
    margin = _MARGIN.match(line)
    return line[margin.end() if margin else 0 :].rstrip()


def _texts(result: Event) -> list[str]:
    return [result.content, *(result.more or {}).get("", ())]
