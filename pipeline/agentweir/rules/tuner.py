"""Applies tuning files to rules, and names the conditions that they refer to."""

import fnmatch
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, get_args

from agentweir.base.errors import InvalidFilesError, Problem
from agentweir.base.yaml_files import KeyPath, YamlFile
from agentweir.events.calls.vocabulary import CLASSES
from agentweir.rules.model import (
    RESPONSES,
    SUSPICION_THRESHOLD,
    TOO_GRAVE_FOR_A_LOWER_GRADE,
    Condition,
    Exemption,
    Moment,
    OutsideText,
    ResponseEntry,
    Rule,
    TextCondition,
    ToolClasses,
    TuningNote,
    matches_any,
)
from agentweir.rules.stateful import Provenance
from agentweir.rules.tuning import NO_CHANGE, ExceptionEntry, ResponseTuning, RuleTuning, Tuning


def reference(condition: Condition) -> str:
    """Names a condition by what it says too, since an update can move or rewrite it."""
    if isinstance(condition, TextCondition):
        said = [f"{pattern.caseless} {pattern.source}" for pattern in condition.patterns]
    else:
        said = [condition.test]
    return f"{condition.name}@{_fingerprint([condition.field, *said])}"


def fingerprint(rule: Rule) -> str:
    logic = str(rule.detection.get("condition"))
    section = [rule.section.model_dump_json(exclude_defaults=True)] if rule.section else []
    return _fingerprint([rule.source_type, logic, *map(reference, rule.conditions), *section])


def _fingerprint(parts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:8]


class Tuner:
    """Applies tuning files to rules.

    Tuning that no longer fits is a warning and does nothing, which errs towards alerting.
    Shipped tuning does not warn, since a team may have any version of the pack, or none.
    """

    def __init__(self, rules: Sequence[Rule], problems: list[Problem]) -> None:
        self.rules = {rule.id: rule for rule in rules}
        self.exemptions: dict[str, Exemption] = {}
        self.tool_classes: list[ToolClasses] = []
        self.outside_text: list[OutsideText] = []
        self.responses: list[ResponseEntry] = []
        self.suspicion_threshold = SUSPICION_THRESHOLD
        self._problems = problems
        self._is_shipped = False

    def apply(self, file: YamlFile, *, is_shipped: bool = False) -> None:
        self._is_shipped = is_shipped
        try:
            tuning = file.model(Tuning)
        except InvalidFilesError as error:
            self._problems += error.problems
            return
        for index, entry in enumerate(tuning.rules):
            at = ("rules", index)
            note = _note(entry)
            place = file.problem(at, f"{note.change} ({note.reason})", is_warning=is_shipped)
            for rule in self._named(entry.rule, file, at):
                self.rules[rule.id] = replace(
                    self._tuned(rule, entry, file, at),
                    tuning=(*rule.tuning, place),
                    tuning_notes=(*rule.tuning_notes, note),
                )
        for index, exception in enumerate(tuning.exceptions):
            self._exempt(exception, file, ("exceptions", index))
        for tools in tuning.tools:
            classes = tuple(known for known in CLASSES if known in tools.classes)
            self.tool_classes.append(ToolClasses(tuple(tools.tool), tuple(tools.server), classes))
        self.outside_text += (
            OutsideText(tuple(one.agent), frozenset(one.outside_text_in), one.after, one.before)
            for one in tuning.agents
        )
        for index, response in enumerate(tuning.responses):
            self.responses.append(self._response(response, file, ("responses", index)))
        if tuning.suspicion:
            self.suspicion_threshold = tuning.suspicion.threshold

    def _named(self, globs: Sequence[str], file: YamlFile, at: KeyPath) -> list[Rule]:
        ids: list[str] = []
        for glob in globs:
            own = [glob] if glob in self.rules else fnmatch.filter(self.rules, glob)
            if not own:
                self._stale(file, (*at, "rule"), f"there is no rule {glob}", glob)
            ids += own
        return [self.rules[rule_id] for rule_id in dict.fromkeys(ids)]

    def _tuned(self, rule: Rule, entry: RuleTuning, file: YamlFile, at: KeyPath) -> Rule:
        if entry.written_for and entry.written_for != fingerprint(rule):
            advice = f"review this entry, then set written_for to {fingerprint(rule)}"
            self._stale(file, (*at, "written_for"), f"{rule.id} has changed: {advice}", rule.id)
        if on := self._conditions([rule], entry.conditions_on, file, (*at, "conditions_on")):
            rule = _switched_on(rule, {name for _, name in on})
        off = self._conditions([rule], entry.conditions_off, file, (*at, "conditions_off"))
        suspect = self._conditions(
            [rule], entry.conditions_suspect, file, (*at, "conditions_suspect")
        )
        if entry.suspicion and rule.stateful:
            message = f"{rule.id} spans events, so it has no passage to mark as suspect"
            self._stale(file, (*at, "suspicion"), message, rule.id)
        if entry.confirm and rule.stateful:
            message = f"{rule.id} spans events, so it has no one text for a judge to confirm"
            self._stale(file, (*at, "confirm"), message, rule.id)
        if entry.sample is not None and (not rule.semantic or rule.reads_passages):
            message = f"{rule.id} is no semantic rule that samples events"
            self._stale(file, (*at, "sample"), message, rule.id)
        severity = entry.severity or rule.severity
        if rule.lower_grade_of and severity in TOO_GRAVE_FOR_A_LOWER_GRADE:
            severity = rule.severity
            # A pattern that raises many rules is no mistake.
            if entry.severity and rule.id in entry.rule:
                message = f"{rule.id} is a lower grade, so it cannot be {entry.severity}"
                self._stale(file, (*at, "severity"), message, rule.id)
        switch = {True: "", False: f"tuning: {entry.reason}", None: rule.switched_off}
        if entry.field:
            return replace(
                rule,
                off_in=rule.off_in | {(name, field) for _, name in off for field in entry.field},
                suspect_in=rule.suspect_in
                | {(name, f) for _, name in suspect for f in entry.field},
            )
        event_types = frozenset(entry.event_types or rule.event_types)
        return replace(
            rule,
            switched_off=switch[entry.enabled],
            severity=severity,
            shadow=rule.shadow if entry.shadow is None else entry.shadow,
            event_types=frozenset() if "all" in event_types else event_types,
            conditions_off=rule.conditions_off | {name for _, name in off},
            only_suspects=rule.only_suspects if entry.suspicion is None else entry.suspicion,
            conditions_suspect=rule.conditions_suspect | {name for _, name in suspect},
            confirm=rule.confirm if entry.confirm is None else entry.confirm,
            sample=rule.sample if entry.sample is None else entry.sample,
        )

    def _exempt(self, entry: ExceptionEntry, file: YamlFile, at: KeyPath) -> None:
        earlier = self.exemptions.pop(entry.id, None)
        if earlier and earlier.is_local:
            message = f"the id {entry.id} is taken by {earlier.place.path}"
            self._problems.append(file.problem((*at, "id"), message, "duplicate-id"))
        if not entry.enabled:
            if not earlier:
                self._stale(file, (*at, "id"), f"there is no shipped exception {entry.id}")
            return
        rules = self._named(entry.rule or ["*"], file, at)
        if entry.source_tool:
            rules = self._with_flows(rules, entry.rule, file, (*at, "source_tool"))
        conditions = self._conditions(rules, entry.condition, file, (*at, "condition"))
        self.exemptions[entry.id] = Exemption(
            id=entry.id,
            place=file.problem(at, entry.reason, is_warning=self._is_shipped),
            rules=frozenset(rule.id for rule in rules),
            agents=tuple(entry.agent),
            tools=tuple(entry.tool),
            users=tuple(entry.user),
            servers=tuple(entry.server),
            source_tools=tuple(entry.source_tool),
            fields=tuple(entry.field),
            conditions=frozenset(conditions) if entry.condition else None,
            text=entry.text or "",
            within=tuple(entry.within),
            expires=entry.expires,
            suppresses=tuple(entry.tests.suppresses),
            keeps=tuple(entry.tests.keeps),
        )

    def _response(self, entry: ResponseTuning, file: YamlFile, at: KeyPath) -> ResponseEntry:
        said: dict[Any, Any] = entry.model_dump(include={*get_args(Moment)}, exclude_none=True)
        return ResponseEntry(
            place=file.problem(at, entry.reason, is_warning=self._is_shipped),
            rules=frozenset(rule.id for rule in self._named(entry.rule or ["*"], file, at)),
            agents=tuple(entry.agent),
            severity=entry.severity or "",
            responses=said,
            tests={response: getattr(entry.tests, response) for response in RESPONSES},
        )

    def _with_flows(
        self, rules: Sequence[Rule], globs: Sequence[str], file: YamlFile, at: KeyPath
    ) -> list[Rule]:
        """The provenance rules among these. A name that stands only for others is an error."""
        for glob in globs:
            named = [rule for rule in rules if matches_any(rule.id, [glob])]
            if named and not any(isinstance(rule.section, Provenance) for rule in named):
                message = f"source_tool is only for provenance rules, and {glob} names none"
                self._problems.append(file.problem(at, message, "schema"))
        return [rule for rule in rules if isinstance(rule.section, Provenance)]

    def _conditions(
        self, rules: Sequence[Rule], references: Sequence[str], file: YamlFile, at: KeyPath
    ) -> list[tuple[str, str]]:
        """The rule id and name of each condition that tuning refers to.

        A fingerprint finds its condition wherever it has moved.
        """
        found = []
        known = [(r.id, c.name, reference(c)) for r in rules if references for c in r.conditions]
        for index, wanted in enumerate(references if rules else ()):
            name, _, mark = wanted.partition("@")
            named = [
                (rule_id, own)
                for rule_id, own, marked in known
                if (marked.endswith(f"@{mark}") if mark else own == name)
            ]
            if not named:
                message = f"condition {wanted} of {rules[0].id} has gone or changed"
                message += ": see `agentweir rules show`"
                self._stale(file, (*at, index), message, rules[0].id)
            found += named
        return found

    def _stale(self, file: YamlFile, at: KeyPath, message: str, rule_id: str = "") -> None:
        if not self._is_shipped:
            problem = file.problem(at, message, "stale-tuning", is_warning=True)
            self._problems.append(replace(problem, rule_id=rule_id))


def _switched_on(rule: Rule, names: set[str]) -> Rule:
    return replace(
        rule,
        conditions_off=rule.conditions_off - names,
        conditions_suspect=rule.conditions_suspect - names,
        off_in=frozenset(pair for pair in rule.off_in if pair[0] not in names),
        suspect_in=frozenset(pair for pair in rule.suspect_in if pair[0] not in names),
    )


def _note(entry: RuleTuning) -> TuningNote:
    changes = entry.model_dump(exclude_unset=True, exclude=NO_CHANGE)
    listed = (
        f"{key}: [{', '.join(value)}]" if isinstance(value, list) else f"{key}: {value}"
        for key, value in changes.items()
    )
    return TuningNote(", ".join(listed), " ".join(entry.reason.split()))
