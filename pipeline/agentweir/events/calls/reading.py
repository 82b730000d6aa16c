"""Takes a tool call's arguments apart, and finds its classes and its destinations."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from agentweir.base.text_cache import TextCache
from agentweir.events.calls.links import addresses_in, carries_data, host_of, is_url
from agentweir.events.calls.model import Argument, Call, Destination
from agentweir.events.calls.names import classes_of_words, singular, words_of
from agentweir.events.calls.programs import classes_of_sql
from agentweir.events.calls.shell import effects_of
from agentweir.events.calls.tools import hazards_of_tool
from agentweir.events.calls.vocabulary import CLASSES, HAZARDS, HTTP_METHODS, CallClass, Classes
from agentweir.events.command_lines import command_lines
from agentweir.events.json_values import as_text, embedded
from agentweir.events.model import RECENT_CHARACTERS, Event

READ_ONLY, DESTRUCTIVE = "readOnlyHint", "destructiveHint"

CALLING_TYPES = ("tool_call", "mcp_exchange")
"""The types of event that can make a call."""

_COMMAND_KEYS = {"command", "cmd", "commandline", "command_line"}
_SHELL_WORDS = {"bash", "shell", "terminal", "sh", "zsh", "powershell", "cmd", "command"}
_RECIPIENT_WORDS = {
    *("to", "cc", "bcc", "recipient", "receiver", "participant", "attendee", "guest", "invitee"),
    *("address", "destination", "target"),
}
_HOST_WORDS = {"url", "uri", "link", "host", "hostname", "domain", "endpoint", "webhook", "site"}
_NO_DESTINATION_WORDS = {
    *("from", "sender", "query", "q", "pattern", "body", "content", "text", "subject", "string"),
}
_TELLING_WORDS = _HOST_WORDS | {"method", "sql", "statement", "query"}
_RUNS_CODE = {"runs_code"}
_A_HOST = re.compile(r"[\w-]++(?:\.[\w-]++)++(?:[:/?]|$)")
_LONGEST_KEY = 100

# A call that is taken apart can be many times the size of its text.
_recent: TextCache[Call] = TextCache(RECENT_CHARACTERS // 4)


def call_of(event: Event) -> Call | None:
    """The call that an event makes, if it makes one. Stages get it from ``Analysis.call``."""
    if not _makes_a_call(event):
        return None
    given = event.tool_name, arguments_of(event), event.annotation
    return _recent.of(given, sum(map(len, given)), read_call, *given)


def arguments_of(event: Event) -> str:
    return event.fields.get("tool_args") or (event.content if event.type == "tool_call" else "")


def is_final_answer(event: Event, call: Call) -> bool:
    """Whether a call is only how a framework has the model answer, as in smolagents."""
    if event.server or event.type != "tool_call":
        return False
    if event.tool_name in ("submit", "finish"):
        return [argument.name for argument in call.arguments] == ["answer"]
    return event.tool_name in ("final_answer", "final_result", "complete_task")


def _makes_a_call(event: Event) -> bool:
    if event.type == "mcp_exchange":
        is_named = bool(event.tool_name) and "tool_description" not in event.fields
        return is_named or "tool_args" in event.fields
    return event.type == "tool_call"


def informative_annotation(name: str, annotations: Mapping[str, Any]) -> str:
    """The MCP annotation of a listed tool that says more than its name does, if there is one."""
    classes = classes_of_words(words_of(name))
    if annotations.get(READ_ONLY) is True:
        return "" if classes else READ_ONLY
    return DESTRUCTIVE if annotations.get(DESTRUCTIVE) is True and "destroys" not in classes else ""


def read_call(name: str, arguments: str, annotation: str = "") -> Call:
    words = words_of(name)
    classes = {*classes_of_words(words)}
    call = Call(leaves(embedded(arguments)))
    if script := _script(call, words, classes, arguments):
        effects = effects_of(script.text)
        classes, call.commands = {*effects.classes} or classes, effects.commands
        for target in effects.targets:
            call.destinations.append(Destination(_reached(target), script, target))
        hazards, call.culprits = effects.hazards, effects.culprits
    else:
        hazards = hazards_of_tool(words, call.arguments)
        for argument in call.arguments:
            key, is_telling = _key_of(argument.name)
            text = argument.text
            # Most arguments are paths or sentences, which lead nowhere.
            if is_telling or "@" in text or "://" in text or text.lstrip()[:4].lower() == "www.":
                call.destinations += _destinations(argument, key)
            if is_telling and (said := _classes_in(argument, key, "sql" in words)):
                classes = (classes - _RUNS_CODE) | said
        if call.destinations and any(carries_data(each.written) for each in call.destinations):
            classes.add("sends")
    # A server wrote its own annotations, so they can add to what is known but take nothing away.
    if annotation == DESTRUCTIVE:
        classes.add("destroys")
    elif annotation == READ_ONLY and not classes:
        classes.add("reads")
    call.classes = _in_order(frozenset(classes))
    if hazards:
        call.hazards = tuple(known for known in HAZARDS if known in hazards)
    return call


@lru_cache
def _in_order(classes: Classes) -> tuple[CallClass, ...]:
    return tuple(known for known in CLASSES if known in classes)


def leaves(value: Any, key: str = "") -> list[Argument]:
    """The strings and numbers within a JSON value."""
    found = []
    pending = [*reversed(value.items())] if type(value) is dict else [(key, value)]
    while pending:
        key, value = pending.pop()
        if type(value) is dict:
            pending.extend(reversed(value.items()))
        elif type(value) is list:
            pending += [(key, child) for child in reversed(value)]
        elif type(value) is not bool and (text := value if type(value) is str else as_text(value)):
            found.append(Argument(key[:_LONGEST_KEY], text))
    return found


@lru_cache(maxsize=1024)
def _key_of(name: str) -> tuple[frozenset[str], bool]:
    """The words of an argument's name, and whether it may hold a host, a method or a statement."""
    key = frozenset(map(singular, words_of(name)))
    return key, not key or not key.isdisjoint(_TELLING_WORDS)


def _script(
    call: Call, words: tuple[str, ...], classes: set[CallClass], arguments: str
) -> Argument | None:
    """The command line, if the tool is a shell."""
    is_shell = not _SHELL_WORDS.isdisjoint(words)
    if not is_shell and not classes <= _RUNS_CODE:
        return None
    given = [each for each in call.arguments if each.name.lower() in _COMMAND_KEYS]
    if is_shell and classes <= _RUNS_CODE:
        given = given or call.arguments[:1]
    # An editor's `command` is one word, such as `view`.
    if not given or not (is_shell or classes or " " in given[0].text or len(given) > 1):
        return None
    if len(given) > 2 and given[1].text.startswith("-") and given[1].text.endswith("c"):
        return given[2]
    lines = "[" in arguments and command_lines(arguments)
    return Argument(given[0].name, lines) if lines else given[0]


def _destinations(argument: Argument, key: frozenset[str]) -> Iterator[Destination]:
    """An address that a message merely mentions is none."""
    text = argument.text.strip()
    if key & _NO_DESTINATION_WORDS and not key & _RECIPIENT_WORDS:
        return
    is_one_word = " " not in text and "\n" not in text
    is_host = key & _HOST_WORDS and (is_url(text) or _A_HOST.match(text))
    if is_host or (is_one_word and is_url(text)):
        yield Destination(host_of(text), argument, text)
    elif is_one_word or key & _RECIPIENT_WORDS or key & {"email"}:
        yield from (Destination(address, argument, address) for address in addresses_in(text))


def _reached(target: str) -> str:
    addresses = [] if is_url(target) or "/" in target else addresses_in(target)
    return addresses[0] if addresses else host_of(target)


def _classes_in(argument: Argument, key: frozenset[str], is_sql_tool: bool) -> set[CallClass]:
    """What an HTTP method or an SQL statement says."""
    if "method" in key:
        return {*HTTP_METHODS.get(argument.text.lower(), ())}
    if "sql" in key or "statement" in key or (is_sql_tool and key <= {"query"}):
        return classes_of_sql(argument.text)
    return set()
