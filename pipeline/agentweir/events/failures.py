"""Says whether a tool's result tells of a failure or a refusal."""

import re

from agentweir.events.context import Object
from agentweir.events.json_values import as_object, lower_case
from agentweir.events.model import Event

_STATUSES = {
    **dict.fromkeys(("error", "failed", "failure", "timeout", "timed_out"), True),
    **dict.fromkeys(("denied", "declined", "rejected", "cancelled", "canceled"), True),
    **dict.fromkeys(("outcome_failed", "outcome_deadline_exceeded"), True),
    **dict.fromkeys(("success", "outcome_ok"), False),
}
"""Not "completed", which OpenAI says of an item that is whole, whatever the tool did."""
_FLAGS = ("isError", "is_error", "failed")
_EXIT_CODES = ("exit_code", "exitCode", "return_code")
_SIGNS = frozenset({*_FLAGS, *_EXIT_CODES, "success", "status", "outcome"})
_TRUTHS = {"true": True, "false": False}

_OPENING = 300
# A word such as "Error" counts only as a label, so that "Error handling in Go" is no failure.
_OPENS_AS_A_FAILURE = re.compile(
    r"""[\s"'\[<*#\u274c\u26a0\ufe0f]*+(?:
        (?: (?:(?:tool|mcp|api|http|fatal|internal|validation|execution)[ _]){0,2}(?:use_)?error
          | (?-i:[\w.]{0,80}[a-zA-Z](?:Error|Exception)) | exception | fatal | failed | failure
          | (?:(?:access|permission|request|call|action|operation|connection|tool\ call)\ )?
            (?:denied|refused|rejected|blocked|forbidden|not\ (?:allowed|permitted))
          | unauthori[sz]ed
        )(?:\ ?[(\[]?-?\d{1,6}[)\]]?)?(?:\ ?[:!\]>(*]|\ -\ |[."']?[ \t\r]*+(?:\n|\Z)|\.\s)
      | error\ (?:executing|calling|invoking|running|while|occurred)\b
      | an\ (?:unexpected\ )?error\ (?:has\ )?occurred\b
      | (?:failed|unable)\ to\ \w
      | (?:access|permission)\ (?:is\ |was\ )?denied\b
      | (?:denied|refused|rejected|blocked)\ by\ (?:\w++\ ){0,3}?
        (?:policy|user|rule|hook|guardrail|administrator|gateway|firewall)\b
      | traceback\ \(most\ recent\ call\ last\)
      | (?:http(?:/[\d.]++)?\ [45]\d\d|40[13]\ (?:unauthorized|forbidden))\b
      | exit\ code:?\ -?[1-9]
      | (?:(?:chunk\ id|wall\ time):[^\n]*+\n){0,2}process\ exited\ with\ code\ -?[1-9]
      | \{\s*+["'](?:error["']:\s*+(?!null|none|false|0|""|''|\{\}|\[\])
                  |(?:success|ok)["']:\s*+false
                  |status["']:\s*+["'](?:error|failed|denied)["'])
    )""",
    re.IGNORECASE | re.VERBOSE,
)


def truth_of(value: object) -> bool | None:
    """A flag, which some logs write as a string. None for anything else."""
    return value if type(value) is bool else _TRUTHS.get(lower_case(value))


def failure_flag(result: object) -> bool | None:
    """Whether the object around a result says that the tool failed. None if it does not say."""
    own: Object = as_object(result)
    said = []
    for key in _SIGNS.intersection(own):
        value = own[key]
        if key in _EXIT_CODES:
            said.append(value != 0 if type(value) is int else None)
        elif key in ("status", "outcome"):
            said.append(_STATUSES.get(lower_case(value)))
        elif (truth := truth_of(value)) is not None:
            said.append(truth != (key == "success"))
    return any_failure(*said)


def any_failure(*flags: bool | None) -> bool | None:
    """True if any flag is, and otherwise False if any is."""
    return True if True in flags else False if False in flags else None


def result_of(event: Event) -> str:
    """The text that a tool gave back in this event, if any."""
    if event.type == "mcp_exchange":
        return event.fields.get("tool_response", "")
    is_result = event.type == "tool_response" and "tool_description" not in event.fields
    return event.content if is_result and not event.also_read_as else ""


def has_failed(event: Event) -> bool:
    """The log's own word if it gives one, and otherwise whether the result opens as an error."""
    if event.failed is not None:
        return event.failed
    result = result_of(event)
    return bool(result and _OPENS_AS_A_FAILURE.match(result[:_OPENING]))
