"""Reads the rule files of one source, and remembers the slow part: YAML and regex parsing."""

import hashlib
from dataclasses import replace
from typing import Any

import orjson
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from agentweir.base.cache import Cache
from agentweir.base.errors import InvalidFilesError, Problem
from agentweir.base.progress import Progress
from agentweir.base.yaml_files import YamlFile
from agentweir.patterns.parser import PatternError, parse
from agentweir.repository.sources import SourceFiles
from agentweir.rules.atr import build_rule
from agentweir.rules.model import SEVERITIES, Rule, patterns_of

_WORTH_CACHING = 16
_SOURCE_EXAMPLE = (
    "`agent_source: {type: llm_io}`. The type says which events the rule is for: llm_io for "
    "prompts, answers and tool output, tool_call for calls, mcp_exchange for calls and their "
    "results, multi_agent_comm for messages between agents, or agent_behavior for metrics"
)
_EXAMPLES = {
    "id": "`id: TEAM-001`, with no spaces",
    "title": "`title: Asks for the system prompt`",
    "severity": f"`severity: high`. The levels are {', '.join(SEVERITIES)}",
    "agent_source": _SOURCE_EXAMPLE,
    "agent_source.type": _SOURCE_EXAMPLE,
    "detection": "`detection: {conditions: [{field: user_input, operator: contains, value: X}]}`",
}


def read_rules(
    origin: str, source: SourceFiles, problems: list[Problem], progress: Progress
) -> list[Rule]:
    """Reads a source's rules, and adds to ``problems`` whatever keeps a file from being read."""
    cache = Cache("parsed", keep=12)
    cache_key = hashlib.sha256(bytes(source.folder.resolve())).hexdigest()[:32]
    is_large = len(source.files) >= _WORTH_CACHING
    known: dict[str, Any] = orjson.loads((is_large and cache.read(cache_key)) or b"{}")
    current, rules, has_changed = {}, [], False
    for done, (name, data) in enumerate(source.files.items()):
        file = YamlFile(str(source.folder / name), data)
        key = hashlib.sha256(data).hexdigest()
        try:
            if key not in known:
                if is_large:
                    progress("Reading rules", done, len(source.files))
                known[key] = {"documents": file.documents(), "bad_patterns": {}}
        except InvalidFilesError as error:
            problems += error.problems
            continue
        current[key] = entry = known[key]
        for number, document in enumerate(entry["documents"]):
            if rule := _rule(document, origin, file, number, problems):
                if str(number) not in entry["bad_patterns"]:
                    entry["bad_patterns"][str(number)] = _bad_pattern(rule)
                    has_changed = True
                reason = entry["bad_patterns"][str(number)]
                rules.append(replace(rule, cannot_run=reason) if reason else rule)
    if is_large and has_changed:
        cache.write(cache_key, orjson.dumps(current))
    return rules


def _rule(
    document: Any, origin: str, file: YamlFile, number: int, problems: list[Problem]
) -> Rule | None:
    if document is None:
        return None
    try:
        return build_rule(document, origin, file.name, number)
    except ValidationError as invalid:
        if isinstance(document, dict) and not {"id", "detection", "correlation"} & document.keys():
            if "sources" in document:
                return None  # A manifest, where the rules lie beside it.
            message = "skipped: with neither id nor detection, this is not a rule"
            problems.append(file.problem((), message, document=number, is_warning=True))
        else:
            problems += [_problem(file, number, error) for error in invalid.errors()]
        return None


def _problem(file: YamlFile, number: int, error: ErrorDetails) -> Problem:
    """The mistake, with an example if it is about a key that every rule needs."""
    problem = file.problem_from(error, document=number)
    place = ".".join(map(str, error["loc"]))
    if error["type"] in ("missing", "model_type", "string_pattern_mismatch") and place in _EXAMPLES:
        return replace(
            problem, message=f"{problem.message}. Write, for example, {_EXAMPLES[place]}"
        )
    return problem


def _bad_pattern(rule: Rule) -> str:
    for condition, pattern in patterns_of(rule):
        try:
            parse(pattern.source, caseless=pattern.caseless)
        except PatternError as error:
            return f"condition {condition.name}: {error}"
    return ""
