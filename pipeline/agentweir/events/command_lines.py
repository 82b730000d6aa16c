"""Joins a list of arguments into the command line that rules are written for."""

import re
from collections.abc import Iterator
from typing import Any

from agentweir.events.json_values import embedded

_OPENS_A_LIST = re.compile(r'\[\s*+"')
_NAMES_A_COMMAND = re.compile(r"command|cmd|arg|exec|run|script|shell", re.IGNORECASE)
_PROGRAM_KEYS = ("command", "cmd", "program", "executable")


def command_lines(arguments: str) -> str:
    """A line for each list such as ``["rm", "-rf", "~"]`` in a call's JSON arguments."""
    return "\n".join(_lines(embedded(arguments))) if _OPENS_A_LIST.search(arguments) else ""


def _lines(arguments: Any) -> Iterator[str]:
    pending = [("", "args", arguments)]
    for program, key, value in pending:
        if type(value) is dict:
            own = next((value[k] for k in _PROGRAM_KEYS if type(value.get(k)) is str), "")
            for name, child in value.items():
                if type(child) in (dict, list):
                    is_next = bool(_NAMES_A_COMMAND.search(name))
                    pending.append((own if is_next else "", name, child))
                    own = "" if is_next else own
        elif type(value) is list:
            if not all(type(word) in (str, int, float) for word in value):
                pending += [("", key[:100], child) for child in value]
            elif len(value) + bool(program) > 1 and _NAMES_A_COMMAND.search(key):
                yield " ".join(map(str, [program, *value] if program else value))
