"""One conversation of an app that asks about its calls in its own process."""

import uuid
from collections.abc import Callable, Mapping
from typing import Any

from agentweir.base.text import utf8
from agentweir.enforcement.decision import Decision
from agentweir.enforcement.gate import Occasion
from agentweir.events.json_values import as_text
from agentweir.events.model import Record
from agentweir.rules.model import RESPONSES, Moment


class Session:
    """Tell it each prompt, call and result, in order. ``Detector.session`` makes one."""

    def __init__(
        self, decide: Callable[[Record, Occasion], Decision], labels: Mapping[str, str]
    ) -> None:
        self._decide = decide
        self._labels = labels

    def prompt(self, text: str) -> Decision:
        """What the user or the operator said. It explains the calls that it asks for."""
        return self._ask("prompt", {"type": "llm_input", "content": text})

    def call(self, tool: str, arguments: Mapping[str, Any] | str = "") -> Decision:
        """A call that has not run yet. Run it only if the action is none, or the person agrees."""
        text = as_text(dict(arguments) if isinstance(arguments, Mapping) else arguments)
        return self._ask("call", {"type": "tool_call", "tool_name": tool, "tool_args": text})

    def result(self, tool: str, output: Any) -> Decision:
        """What a tool gave back, or any other outside text, as a string or as JSON values."""
        return self._ask("result", {"type": "tool_response", "tool_name": tool, "content": output})

    def _ask(self, moment: Moment, event: dict[str, Any]) -> Decision:
        data = utf8(as_text(event | {**self._labels}))
        record = Record(data, f"python:{uuid.uuid4().hex}")
        return self._decide(record, Occasion(moment, RESPONSES))
