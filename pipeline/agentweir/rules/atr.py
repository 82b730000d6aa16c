"""Turns an ATR document into a rule. Keys that play no part in detection are left unchecked."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    create_model,
    model_validator,
)

from agentweir.base.json_bytes import json_bytes
from agentweir.events.attributes import ARGUMENT, CALL_LISTS, CLASS, HAZARD, NAME
from agentweir.events.calls.vocabulary import CLASSES, HAZARDS
from agentweir.patterns.model import Pattern
from agentweir.rules.logic import Expression, Operation, parse_logic
from agentweir.rules.mappings import mappings_of
from agentweir.rules.model import (
    COMPARISONS,
    NEEDS_A_JUDGE,
    TOO_GRAVE_FOR_A_LOWER_GRADE,
    UNKNOWN_CLASS,
    Condition,
    ListCondition,
    NumberCondition,
    Rule,
    Severity,
    SignatureCondition,
    TextCondition,
)
from agentweir.rules.sections import SECTIONS, MethodSection
from agentweir.rules.semantic import SemanticError, read_semantic
from agentweir.rules.signatures import INDICATOR_TYPES, canonical
from agentweir.rules.stateful import Correlation

TEXT_OPERATORS = ("regex", "contains", "exact", "starts_with")
NUMBER_OPERATORS = tuple(COMPARISONS)
LIST_OPERATORS = ("in", "not_in")

SOURCE_TYPES = (
    *("llm_io", "tool_call", "mcp_exchange", "agent_behavior", "multi_agent_comm"),
    *("context_window", "memory_access", "skill_lifecycle", "skill_permission", "skill_chain"),
    "agent_trace",
)

_SPECIAL = re.compile(r"[.*+?^${}()|\[\]\\]")
# With named conditions, ATR's engine skips code blocks for these without being asked.
_DOCUMENTATION_CATEGORIES = {"privilege-escalation", "context-exfiltration", "skill-compromise"}
_SKILL_SUBCATEGORIES = {
    "skill-instruction-injection",
    "dangerous-script",
    "weaponized-skill",
    "skill-overreach",
    "skill-squatting",
}


def _lower_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Word = Annotated[str, BeforeValidator(_lower_case)]
Strings = Annotated[list[str], BeforeValidator(_listed)]
AnyCaseSeverity = Annotated[Severity, BeforeValidator(_lower_case)]


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_empty_keys(cls, data: Any) -> Any:
        if isinstance(data, dict) and None in data.values():
            return {key: value for key, value in data.items() if value is not None}
        return data


class ConditionDocument(_Part):
    field: str = ""
    operator: Word = ""
    value: str | None = None
    patterns: Strings | None = None
    match_type: Word = "regex"
    case_sensitive: bool | None = None
    metric: str = ""
    threshold: float | None = None
    window: str = ""
    steps: list[Any] | None = None
    description: str = ""

    @model_validator(mode="before")
    @classmethod
    def _list_as_patterns(cls, data: Any) -> Any:
        """Only ``in`` and ``not_in`` may have a list as their value."""
        if not isinstance(data, dict) or _lower_case(data.get("operator")) not in LIST_OPERATORS:
            return data
        given = data.get("value", data.get("patterns"))
        entries = given if isinstance(given, list) else [] if given is None else [given]
        spelt = [str(entry).lower() if type(entry) is bool else entry for entry in entries]
        return {key: value for key, value in data.items() if key != "value"} | {"patterns": spelt}


class IndicatorDocument(_Part):
    type: Word
    value: str = Field(min_length=1)
    target_field: str
    provenance: dict[str, Any] = {}


class SignatureDocument(_Part):
    indicators: list[IndicatorDocument] = Field(min_length=1)
    match_logic: Literal["any", "all"] = "any"


class DetectionDocument(_Part):
    method: Word = "pattern"
    conditions: dict[str, ConditionDocument] = {}
    condition: str = "any"
    semantic: dict[str, Any] = {}
    signature: SignatureDocument | None = None

    @model_validator(mode="before")
    @classmethod
    def _name_by_position(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(data.get("conditions"), list):
            return data | {"conditions": dict(enumerate(data["conditions"]))}
        return data


class TagsDocument(_Part):
    category: str = ""
    subcategory: str = ""
    suppress_in_code_blocks: bool = False


class SourceDocument(_Part):
    type: Word


class ResponseDocument(_Part):
    actions: Strings = []
    auto_response_threshold: Any = ""
    """Any value but a severity is no limit."""
    message_template: str = ""
    severity_uplift: AnyCaseSeverity | None = None


class Heading(_Part):
    id: str = Field(pattern=r"^[A-Za-z0-9][\w.:-]*$", max_length=100)
    title: str
    severity: AnyCaseSeverity
    rule_version: int = Field(1, ge=0, lt=1 << 31)
    status: Word = "experimental"
    maturity: Word = "experimental"
    description: str = ""
    tags: TagsDocument = TagsDocument()


class RuleDocument(Heading):
    agent_source: SourceDocument
    detection: DetectionDocument
    response: ResponseDocument = ResponseDocument()


class CorrelationDocument(Correlation):
    model_config = ConfigDict(extra="ignore")

    correlation: Heading
    response: ResponseDocument = ResponseDocument()


class _CannotRunError(Exception):
    pass


@cache
def _rule_document(*sections: tuple[str, type[MethodSection]]) -> type[RuleDocument]:
    """``RuleDocument``, with a key under ``detection`` for each method's section."""
    keys: dict[str, Any] = {method: (section | None, None) for method, section in sections}
    detection = create_model("DetectionDocument", __base__=DetectionDocument, **keys)
    return create_model("RuleDocument", __base__=RuleDocument, detection=(detection, ...))


def build_rule(definition: Mapping[str, Any], origin: str, path: str, document: int) -> Rule:
    """Makes a rule of a YAML document.

    Raises pydantic's ValidationError for a document that is not shaped like a rule.
    """
    place: dict[str, Any] = {"origin": origin, "path": path, "document": document}
    if isinstance(definition, dict) and "correlation" in definition:
        chain = CorrelationDocument.model_validate(definition)
        return replace(
            _outline(chain.correlation, chain.response, definition, place),
            method="correlation",
            logic="correlation",
            mappings=mappings_of(definition["correlation"]),
            section=Correlation(
                source_rules=chain.source_rules, correlation_logic=chain.correlation_logic
            ),
        )
    written = _rule_document(*SECTIONS.items()).model_validate(definition)
    tags = written.tags
    reads_like_documentation = (
        isinstance(definition["detection"].get("conditions"), dict)
        and tags.category in _DOCUMENTATION_CATEGORIES
        and tags.subcategory not in _SKILL_SUBCATEGORIES
    )
    try:
        behaviour = _behaviour(written.detection)
    except _CannotRunError as error:
        behaviour = {"cannot_run": str(error)}
    rule = replace(
        _outline(written, written.response, definition, place),
        method=written.detection.method,
        source_type=written.agent_source.type,
        skips_code_blocks=tags.suppress_in_code_blocks or reads_like_documentation,
        mappings=mappings_of(definition),
        **behaviour,
    )
    if rule.lower_grade_of and rule.severity in TOO_GRAVE_FOR_A_LOWER_GRADE:
        return replace(rule, cannot_run=f"a lower grade cannot have the severity {rule.severity}")
    return rule


def _outline(
    heading: Heading,
    response: ResponseDocument,
    definition: Mapping[str, Any],
    place: dict[str, Any],
) -> Rule:
    return Rule(
        id=heading.id,
        version=heading.rule_version,
        title=heading.title.strip(),
        description=heading.description.strip(),
        severity=response.severity_uplift or heading.severity,
        category=heading.tags.category,
        status=heading.status,
        maturity=heading.maturity,
        method="",
        source_type="",
        conditions=(),
        logic=Operation("or", ()),
        skips_code_blocks=False,
        actions=tuple(response.actions),
        responds_from=str(response.auto_response_threshold).lower(),
        message_template=response.message_template,
        mappings=(),
        as_json=json_bytes(definition),
        **place,
    )


def _behaviour(detection: DetectionDocument) -> dict[str, Any]:
    """The fields of a rule that its method decides."""
    if detection.method in SECTIONS:
        # Its `conditions` are placeholders for engines that lack the method.
        return {"section": _section(detection), "logic": detection.method}
    if detection.method == "semantic":
        return _semantic(detection)
    if detection.method not in ("pattern", "signature"):
        raise _CannotRunError(f"the {detection.method} method is not supported")
    conditions, logic = (_signature if detection.method == "signature" else _detection)(detection)
    return {"conditions": conditions, "logic": logic}


def _semantic(detection: DetectionDocument) -> dict[str, Any]:
    has_fallback = detection.semantic.get("fallback_method") == "pattern"
    fields: dict[str, Any] = {}
    try:
        fields["semantic"] = read_semantic(detection.semantic)
    except SemanticError as error:
        # A fallback runs all the same, and lint tells of the mistake.
        if not has_fallback:
            raise _CannotRunError(f"{NEEDS_A_JUDGE}; {error}") from None
    if has_fallback or detection.conditions:
        fields["conditions"], fields["logic"] = _detection(detection)
    # Without a fallback, conditions only pick events for the judge.
    return (
        fields
        if has_fallback
        else fields | {"cannot_run": NEEDS_A_JUDGE, "only_suspects": bool(detection.conditions)}
    )


def _section(detection: DetectionDocument) -> MethodSection:
    method = detection.method
    try:
        # A section whose keys all have defaults may be left out.
        section: MethodSection = getattr(detection, method) or SECTIONS[method]()
    except ValidationError:
        raise _CannotRunError(f"the {method} method needs detection.{method}") from None
    if refusal := section.refusal_of(detection.condition):
        raise _CannotRunError(f"detection.condition: {refusal}")
    return section


def _signature(detection: DetectionDocument) -> tuple[tuple[Condition, ...], Expression]:
    if (part := detection.signature) is None:
        raise _CannotRunError("the signature method needs detection.signature")
    indicators = tuple(_indicator(str(n), written) for n, written in enumerate(part.indicators))
    return indicators, parse_logic(part.match_logic, [indicator.name for indicator in indicators])


def _indicator(name: str, written: IndicatorDocument) -> SignatureCondition:
    if written.type not in INDICATOR_TYPES:
        known = ", ".join(INDICATOR_TYPES)
        raise _CannotRunError(f"indicator {name} has the type {written.type!r}; use one of {known}")
    provenance = ", ".join(f"{key}: {value}" for key, value in written.provenance.items())
    value = canonical(written.type, written.value)
    return SignatureCondition(name, written.target_field, written.type, value, provenance)


def _detection(detection: DetectionDocument) -> tuple[tuple[Condition, ...], Expression]:
    if not detection.conditions:
        raise _CannotRunError("it has no conditions")
    conditions = tuple(_condition(*named) for named in detection.conditions.items())
    try:
        return conditions, parse_logic(detection.condition, list(detection.conditions))
    except ValueError as error:
        raise _CannotRunError(f"detection.condition: {error}") from None


def _condition(name: str, written: ConditionDocument) -> Condition:
    def refusal(cause: str) -> _CannotRunError:
        return _CannotRunError(f"condition {name} {cause}")

    if written.steps is not None:
        raise refusal("is a sequence of steps: write it as a correlation rule")
    field = written.metric or written.field
    if not field:
        raise refusal("names no field")
    if written.operator in NUMBER_OPERATORS:
        if field == "event_count" or field.startswith(("call_frequency:", "pattern_frequency:")):
            raise refusal("counts over a session: write it with the behavioral method")
        try:
            threshold = float(
                str(written.value if written.threshold is None else written.threshold)
            )
        except ValueError:
            raise refusal("has no number to compare with") from None
        return NumberCondition(name, field, written.operator, threshold, written.description)
    if written.operator in LIST_OPERATORS:
        return _list_condition(name, written, refusal)
    operator = written.operator or written.match_type
    if operator not in TEXT_OPERATORS:
        known = ", ".join(TEXT_OPERATORS + NUMBER_OPERATORS + LIST_OPERATORS)
        raise refusal(f"has the unknown operator {operator!r}; use one of {known}")
    values = written.patterns or [written.value or ""]
    if "" in values:
        raise refusal("has no value to match")
    case_sensitive = written.case_sensitive
    if case_sensitive is None:
        # As in ATR's engine, `exact` minds case in a list of conditions but not with `patterns`.
        case_sensitive = operator == "exact" and not written.patterns
    patterns = tuple(Pattern(_as_regex(operator, value), not case_sensitive) for value in values)
    return TextCondition(name, field, patterns, written.description)


def _list_condition(
    name: str, written: ConditionDocument, refusal: Callable[[str], Exception]
) -> ListCondition:
    field = NAME if written.field == "tool_name" else written.field
    if field not in (*CALL_LISTS, NAME) and not field.startswith(ARGUMENT):
        fields = f"{', '.join(CALL_LISTS)}, {NAME} or {ARGUMENT}NAME"
        raise refusal(f"tests {field!r} against a list; use {fields}")
    entries = tuple(entry.strip() for entry in written.patterns or ())
    if not entries or "" in entries:
        raise refusal("has an empty list, or an empty entry")
    noun, known = ("class", (*CLASSES, UNKNOWN_CLASS)) if field == CLASS else ("hazard", HAZARDS)
    for entry in entries if field in (CLASS, HAZARD) else ():
        if entry.lower() not in known:
            raise refusal(f"names the {noun} {entry!r}; use one of {', '.join(known)}")
    caseless = not written.case_sensitive or field in CALL_LISTS
    return ListCondition(name, field, written.operator, entries, caseless, written.description)


def _as_regex(operator: str, value: str) -> str:
    if operator == "regex":
        return value
    opening = "" if operator == "contains" else "^"
    return opening + _SPECIAL.sub(r"\\\g<0>", value) + ("$" if operator == "exact" else "")
