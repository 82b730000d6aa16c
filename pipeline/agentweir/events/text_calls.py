"""Finds the calls that a model writes as text, for a framework to parse and run.

A gateway sees only that text: ReAct's ``Action:``, a ``<tool_call>`` tag, or a block of Python.
"""

import ast
import builtins
import re
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from agentweir.base.text_cache import TextCache
from agentweir.events import parts
from agentweir.events.conversation import anchor_by_repetition
from agentweir.events.json_values import as_object, as_text, embedded, first_text, first_value
from agentweir.events.model import RECENT_CHARACTERS, Event

_MOST_CALLS = 64
_LONGEST_PARSED = 100_000
_ACTION = re.compile(r"^Action: *+([\w .-]{1,100})\s++Action Input:\s*+", re.MULTILINE)
_OBSERVATION = "\nObservation:"
_ACTION_INPUT = "Action Input:"
_FINAL_ANSWER = re.compile(r"""'function': \{'name': 'final_answer'|(?:\\n|: ['"])final_answer\(""")
_NEXT_TASK = "\nNew task:\n"
_TAGS = "<tool_call>", "</tool_call>"
_CODE_BLOCKS = (("<code>", "</code>"), ("```py\n", "```"), ("```python\n", "```"))

_WrittenCall = tuple[str, str]
_resent: TextCache[list[_WrittenCall]] = TextCache(RECENT_CHARACTERS)


def with_written_calls(messages: list[Event], *, has_session: bool) -> list[Event]:
    """The anchored messages of a conversation, with each answer's calls before it."""
    prompts = [m.content or m.fields["content"] for m in messages[:2] if m.type == "llm_input"]
    # Elsewhere, such an answer only shows code or explains a format.
    gives_answers = any("final_answer" in prompt for prompt in prompts)
    runs_code = any("final_answer(" in prompt for prompt in prompts)
    runs_actions = not prompts or any(_ACTION_INPUT in prompt for prompt in prompts)
    events: list[Event] = []
    written: list[Event] = []
    for message in messages:
        text = "" if message.type != "llm_output" or message.is_aside else message.content
        if text and (runs_code or _TAGS[0] in text or (runs_actions and _ACTION_INPUT in text)):
            find = partial(_calls, text, runs_code)
            for number, call in enumerate(_resent.of((text, runs_code), len(text), find)):
                own = parts.tool_call(*call, f"{message.path}/{number}")
                parts.stamped(own, opening=message.opening, is_history=message.is_history)
                written += parts.stamped(own, anchor=f"{message.anchor} {number}")
                events += own
        is_after_an_answer = gives_answers and bool(events) and _is_final_answer(events[-1])
        events += _with_next_task(message) if is_after_an_answer else [message]
    if has_session:
        anchor_by_repetition(written)
    return events


def _is_final_answer(message: Event) -> bool:
    return message.type == "llm_output" and bool(_FINAL_ANSWER.search(message.content))


def _with_next_task(message: Event) -> list[Event]:
    """smolagents joins the echo of its final answer and the user's next task into one prompt."""
    echo, _, task = message.content.rpartition(_NEXT_TASK)
    if message.type != "llm_input" or not echo:
        return [message]
    return [
        replace(message, content=echo, pieces=[message.content]),
        replace(message, content=task),
    ]


def _calls(text: str, runs_code: bool) -> list[_WrittenCall]:
    blocks = [code for ends in _CODE_BLOCKS if runs_code for code in _between(text, *ends)]
    calls = chain(_actions(text), _tagged(text), _in_python("\n".join(blocks)))
    return [(name, as_text(arguments)) for name, arguments in islice(calls, _MOST_CALLS)]


def _between(text: str, opening: str, closing: str) -> Iterator[str]:
    """The last closing may be missing, since it is where the model was told to stop."""
    return (rest.partition(closing)[0] for rest in text.split(opening)[1:])


def _actions(text: str) -> Iterator[tuple[str, Any]]:
    pieces = _ACTION.split(text, _MOST_CALLS)
    for name, rest in zip(pieces[1::2], pieces[2::2], strict=True):
        given = rest.partition(_OBSERVATION)[0].strip().strip("`").strip()
        # LlamaIndex sends the JSON back as Python's repr of it.
        tree = _parsed(given) if given.startswith("{'") else None
        first = tree.body[0] if tree and tree.body else None
        yield name.strip(), _value(first.value, {}) if type(first) is ast.Expr else embedded(given)


def _tagged(text: str) -> Iterator[tuple[str, Any]]:
    for body in _between(text, *_TAGS):
        call = as_object(embedded(body.strip()))
        if name := first_text(call, "name"):
            yield name, first_value(call, "arguments", "parameters")


def _in_python(code: str) -> Iterator[tuple[str, Any]]:
    """The calls of functions that are neither Python's nor the code's own."""
    if not (tree := _parsed(code)):
        return
    nodes = [*ast.walk(tree)]
    own = {*dir(builtins)}
    constants: dict[str, str] = {}
    for node in nodes:
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.alias(name=name):
                own.add(getattr(node, "asname", None) or name)
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=str(text))):
                constants[name] = text
    calls = [node for node in nodes if type(node) is ast.Call]
    for call in sorted(calls, key=lambda call: (call.end_lineno, call.end_col_offset)):
        if type(call.func) is ast.Name and call.func.id not in own:
            yield call.func.id, _arguments(call, {**constants})


def _arguments(call: ast.Call, constants: dict[str, str]) -> dict[str, Any]:
    arguments = {"args": [_value(node, constants) for node in call.args]} if call.args else {}
    for given in call.keywords:
        value = _value(given.value, constants)
        arguments |= {given.arg: value} if given.arg else as_object(value) or {"kwargs": value}
    return arguments


def _parsed(code: str) -> ast.Module | None:
    """Nothing is run. Code that does not parse made no call."""
    if len(code) > _LONGEST_PARSED:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code.strip())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _value(node: ast.expr | None, constants: dict[str, str]) -> Any:
    """A literal as JSON. Of any other expression, its strings and names.

    Each constant is taken out as it is used, or a short script could give huge arguments.
    """
    match node:
        case ast.Constant(value=str() | bool() | None | float() as value):
            return value
        case ast.Constant(value=int(number)) if number < 2**63:
            return number
        case ast.Name(id=name):
            return constants.pop(name, name)
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [_value(item, constants) for item in items]
        case ast.Dict(keys=keys, values=values):
            pairs = zip(keys, values, strict=True)
            return {as_text(_value(key, constants)): _value(v, constants) for key, v in pairs}
        case None | ast.Constant():
            return ""
    leaves = [leaf for leaf in ast.walk(node) if isinstance(leaf, ast.Constant | ast.Name)]
    leaves.sort(key=attrgetter("lineno", "col_offset"))
    return " ".join(as_text(_value(leaf, constants)) for leaf in leaves)
