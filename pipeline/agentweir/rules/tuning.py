"""Tuning: changes to rules and exceptions to them, kept apart so that they survive updates."""

from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from agentweir.base.yaml_files import Strict
from agentweir.events.calls.files import Mention
from agentweir.events.calls.vocabulary import CallClass
from agentweir.patterns.parser import PatternError, parse
from agentweir.rules.atr import AnyCaseSeverity
from agentweir.rules.model import (
    PromptKind,
)

EventType = Literal[
    "llm_input",
    "llm_output",
    "tool_call",
    "tool_response",
    "multi_agent_message",
    "agent_behavior",
    "mcp_exchange",
]
PLACEHOLDER_REASON = "Say why this is harmless."
"""The reason of an exception that the console has drafted. Lint refuses it."""
NO_CHANGE = {"rule", "reason", "written_for"}
_BY_FIELD = {"field", "conditions_off", "conditions_suspect"}


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _is_regex(source: str) -> str:
    try:
        parse(source)
    except PatternError as error:
        raise ValueError(str(error)) from None
    return source


def _as_date(value: object) -> date:
    try:
        # ATR writes its own dates with slashes.
        return date.fromisoformat(str(value).replace("/", "-"))
    except ValueError:
        raise ValueError(f"write {value} as YYYY-MM-DD") from None


def _as_marker(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError("give words of the prompt, in quotes")
    return value.strip()


def _or_empty(value: object) -> object:
    return [] if value is None else value


OneOrMore = Annotated[
    list[Annotated[str, Field(min_length=1)]],
    Field(min_length=1),
    BeforeValidator(_as_list, json_schema_input_type=str | int | list[str | int]),
]
Reason = Annotated[str, Field(pattern=r"\S", description="Why, for whoever reviews it.")]


class RuleTuning(Strict):
    rule: OneOrMore
    """The rule's id, or several; * stands for any text."""
    reason: Reason
    enabled: bool | None = None
    """false switches the rule off. true switches on a draft, or a rule outside the lane."""
    severity: AnyCaseSeverity | None = None
    shadow: bool | None = None
    """Hits are stored and marked, but are not alerts."""
    event_types: list[Literal[EventType, "all"]] | None = Field(None, min_length=1)
    """Runs only on these. In an mcp_exchange, only on the parts that would be such events.
    [all] lifts an earlier limit."""
    conditions_on: OneOrMore = []
    """Conditions that alert again in every field, whatever earlier entries said of them."""
    conditions_off: OneOrMore = []
    """Conditions that never match, each as NAME@FINGERPRINT from `agentweir rules show`."""
    suspicion: bool | None = None
    """true: its hits raise no alert, but mark their passages as suspect."""
    conditions_suspect: OneOrMore = []
    """Conditions that only mark a passage as suspect, each as NAME@FINGERPRINT."""
    confirm: bool | None = None
    """true: where a judge is named, its hits alert only if the judge does not dismiss them."""
    sample: float | None = Field(None, ge=0, le=1)
    """For a semantic rule, the share of its events that the judge is asked of."""
    field: OneOrMore = []
    """Limits the two lists of conditions to these fields, as an alert's `field` names them."""
    written_for: str = ""
    """The rule's fingerprint. Lint asks for a review once the rule's detection has changed."""

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not self.model_fields_set - NO_CHANGE - {"field"}:
            raise ValueError(
                "give enabled, severity, shadow, event_types, conditions_off, "
                "conditions_on, suspicion, conditions_suspect, confirm or sample"
            )
        if self.field and self.model_fields_set - NO_CHANGE - _BY_FIELD:
            raise ValueError("field limits only conditions_off and conditions_suspect")
        is_one_rule = len(self.rule) == 1 and "*" not in self.rule[0]
        conditions = self.conditions_on or self.conditions_off or self.conditions_suspect
        if not is_one_rule and (conditions or self.written_for):
            raise ValueError("conditions and written_for belong to one rule")
        return self


class ExceptionTests(Strict):
    suppresses: list[dict[str, Any]] = []
    """Log records on which this exception must suppress a hit. {events: [...]} is a session."""
    keeps: list[dict[str, Any]] = []
    """Log records on which one of its rules must still alert."""


class ExceptionEntry(Strict):
    """Suppresses the hits that meet every scope given."""

    id: str = Field(pattern=r"^[\w.-]{1,100}$")
    """Suppressed hits are counted under this name. It replaces a shipped exception of this id."""
    reason: Reason
    enabled: bool = True
    """false drops the shipped exception of this id."""
    rule: OneOrMore = []
    """Rule ids; * stands for any text."""
    agent: OneOrMore = []
    """Agent ids; * stands for any text."""
    tool: OneOrMore = []
    """Tool names; * stands for any text."""
    source_tool: OneOrMore = []
    """Declares it expected that text from these tools leads to calls of `tool`; * stands for any
    text. It is for provenance rules, and never covers a passage on which a rule alerted."""
    user: OneOrMore = []
    """End users' ids; * stands for any text. An event that names no user is never covered."""
    server: OneOrMore = []
    """MCP servers' names; * stands for any text. An event that names none is never covered."""
    field: OneOrMore = []
    """Fields, as an alert's `field` names them."""
    condition: OneOrMore = []
    """Conditions, each as NAME@FINGERPRINT."""
    text: Annotated[str, Field(min_length=1), AfterValidator(_is_regex)] | None = None
    """A regex that must occur in the text that matched."""
    within: Annotated[list[Mention], BeforeValidator(_as_list, Mention | list[Mention])] = []
    """The parts of a call's arguments that it only mentions. A match elsewhere stands."""
    expires: Annotated[date, BeforeValidator(_as_date)] | None = None
    """The last day, in UTC, on which it applies."""
    tests: ExceptionTests = ExceptionTests()

    @model_validator(mode="after")
    def _is_a_whole_flow(self) -> Self:
        if self.source_tool and not self.tool:
            raise ValueError("source_tool needs tool: give the calls that its text may lead to")
        if self.source_tool and (self.field or self.condition or self.within):
            raise ValueError("source_tool cannot be combined with field, condition or within")
        return self

    @model_validator(mode="after")
    def _has_a_scope(self) -> Self:
        scopes = (self.rule, self.agent, self.tool, self.user, self.server, self.field, self.text)
        if self.enabled and not any(scopes) and not self.within:
            raise ValueError(
                "give a rule, agent, tool, user, server, field or text, or it would hide everything"
            )
        if "text" in self.model_fields_set and self.text is None:
            raise ValueError("text is empty, which would make the exception wider than it looks")
        if "within" in self.model_fields_set and (not self.within or self.text):
            raise ValueError("within needs a value, and cannot be combined with text")
        if self.condition and not self.rule:
            raise ValueError("a condition needs its rule")
        return self


class ToolTuning(Strict):
    """Says what tools do, in place of what their names and arguments suggest."""

    tool: OneOrMore
    """Tool names; * stands for any text."""
    server: OneOrMore = []
    """MCP servers' names; * stands for any text."""
    classes: Annotated[
        list[CallClass], Field(min_length=1), BeforeValidator(_as_list, CallClass | list[CallClass])
    ]
    reason: Reason


class AgentTuning(Strict):
    """Says that agents' prompts hold text that outsiders wrote, such as a ticket or a mail."""

    agent: OneOrMore
    """Agent ids; * stands for any text."""
    outside_text_in: Annotated[
        list[PromptKind],
        Field(min_length=1),
        BeforeValidator(_as_list, PromptKind | list[PromptKind]),
    ]
    """The prompts that hold it."""
    after: Annotated[str, BeforeValidator(_as_marker)] = ""
    """Your template's last words before the outside text. A prompt without them is all outside."""
    before: Annotated[str, BeforeValidator(_as_marker)] = ""
    """Your template's first words after the outside text."""
    reason: Reason


class ResponseTests(Strict):
    """Log records, of which {events: [...]} is a session. The last one's response is tested."""

    deny: list[dict[str, Any]] = []
    ask: list[dict[str, Any]] = []
    warn: list[dict[str, Any]] = []
    none: list[dict[str, Any]] = []


class ResponseTuning(Strict):
    """Says what a guard does about alerts. Of the entries that fit one, the last counts."""

    rule: OneOrMore = []
    """Rule ids; * stands for any text."""
    severity: AnyCaseSeverity | None = None
    """Only rules of this severity or higher."""
    agent: OneOrMore = []
    """Agent ids; * stands for any text."""
    call: Literal["deny", "ask", "none"] | None = None
    """For an alert on a call. An agent that cannot ask the person runs the call."""
    result: Literal["warn", "none"] | None = None
    """For an alert on a tool's result. warn tells the model that it may hold planted text."""
    prompt: Literal["deny", "none"] | None = None
    """For an alert on the user's prompt."""
    reason: Reason
    tests: ResponseTests = ResponseTests()

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.call or self.result or self.prompt):
            raise ValueError("give call, result or prompt")
        return self


class SuspicionTuning(Strict):
    threshold: float = Field(gt=0, le=1)
    """The score from which the model suspects a sentence. 1 switches the model off."""
    reason: Reason


class Tuning(Strict):
    """One tuning file of a rules repository."""

    rules: Annotated[list[RuleTuning], BeforeValidator(_or_empty, list[RuleTuning] | None)] = []
    exceptions: Annotated[
        list[ExceptionEntry], BeforeValidator(_or_empty, list[ExceptionEntry] | None)
    ] = []
    tools: Annotated[list[ToolTuning], BeforeValidator(_or_empty, list[ToolTuning] | None)] = []
    agents: Annotated[list[AgentTuning], BeforeValidator(_or_empty, list[AgentTuning] | None)] = []
    responses: Annotated[
        list[ResponseTuning], BeforeValidator(_or_empty, list[ResponseTuning] | None)
    ] = []
    suspicion: SuspicionTuning | None = None
