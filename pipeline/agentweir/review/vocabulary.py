"""The keys and values that an ATR rule may use, for lint and for editors."""

from typing import Any

from agentweir.base.yaml_files import KeyPath
from agentweir.detect.methods import section_names
from agentweir.events.model import MAIN_FIELD
from agentweir.rules.atr import LIST_OPERATORS, NUMBER_OPERATORS, SOURCE_TYPES, TEXT_OPERATORS
from agentweir.rules.mappings import FRAMEWORKS
from agentweir.rules.model import SEVERITIES
from agentweir.rules.semantic import SemanticDocument

FIELDS = sorted({*MAIN_FIELD.values(), "tool_name", "tool_description"})

_SECTIONS = " ".join(["signature", *section_names()])
_CONDITION = "detection.conditions.*"
_CASE_KEYS = "input events expected description tool_call metadata metrics " + " ".join(FIELDS)
_KEYS = {
    "": "schema_version id title status description author date modified rule_version maturity "
    "severity detection_tier references compliance tags agent_source detection response test_cases "
    "evasion_tests confidence confirm false_positives lint_ignore",
    "references": " ".join(FRAMEWORKS) + " research",
    "compliance": " ".join(FRAMEWORKS),
    "tags": "category subcategory confidence scan_target suppress_in_code_blocks",
    "agent_source": "type framework provider",
    "detection": f"method conditions condition false_positives semantic {_SECTIONS}",
    "detection.semantic": " ".join(SemanticDocument.model_fields),
    _CONDITION: "field operator value description language patterns match_type case_sensitive "
    "metric threshold window ordered within steps",
    "response": "actions message_template auto_response_threshold",
    "test_cases": "true_positives true_negatives evasion_tests",
    "test_cases.true_positives.*": _CASE_KEYS,
    "test_cases.true_negatives.*": _CASE_KEYS,
}
# Elsewhere authors add keys of their own, so only a near miss of a known key is a mistake.
_CLOSED = {"agent_source", "detection", _CONDITION, "test_cases"}
_VALUES = {
    "severity": " ".join(SEVERITIES),
    "status": "draft experimental stable deprecated",
    "maturity": "draft experimental test stable deprecated",
    "detection.method": f"pattern semantic {_SECTIONS}",
    "agent_source.type": " ".join(SOURCE_TYPES),
}


def _path(location: KeyPath) -> str:
    steps = ["*" if isinstance(step, int) else step for step in location]
    if steps[:2] == ["detection", "conditions"] and len(steps) > 2:
        steps[2] = "*"
    return ".".join(steps)


def keys_at(location: KeyPath) -> list[str] | None:
    keys = _KEYS.get(_path(location))
    return keys.split() if keys else None


def is_closed(location: KeyPath) -> bool:
    return _path(location) in _CLOSED


def values_at(location: KeyPath) -> list[str]:
    return _VALUES.get(_path(location), "").split()


def rule_schema(path: str = "") -> dict[str, Any]:
    """A JSON Schema that lets an editor complete a rule. Lint is the judge of what is valid."""
    if path in _VALUES:
        return {"enum": _VALUES[path].split()}
    if path == f"{_CONDITION}.field":
        return {"type": "string", "examples": FIELDS}
    if path == f"{_CONDITION}.operator":
        return {"enum": [*TEXT_OPERATORS, *NUMBER_OPERATORS, *LIST_OPERATORS]}
    if f"{path}.*" in _KEYS:
        return dict.fromkeys(("items", "additionalProperties"), rule_schema(f"{path}.*"))
    if path not in _KEYS:
        return {}
    keys = {key: rule_schema(f"{path}.{key}".lstrip(".")) for key in _KEYS[path].split()}
    required = (
        {} if path else {"required": ["id", "title", "severity", "agent_source", "detection"]}
    )
    return {"properties": keys, "additionalProperties": path not in _CLOSED, **required}
