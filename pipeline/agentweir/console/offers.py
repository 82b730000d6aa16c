"""Chooses the exceptions that an alert's page offers. None may cover more than its title says."""

import glob
import json
import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from agentweir.alerts.evidence import CUT
from agentweir.alerts.model import Alert
from agentweir.alerts.references import OPEN
from agentweir.console.rule_trials import scanner_for
from agentweir.detect.labels import LONGEST_LABEL
from agentweir.detect.result import ScanResult
from agentweir.events.json_values import as_object, embedded
from agentweir.events.model import MAIN_FIELD, Record
from agentweir.rules.logic import narrowest_cut
from agentweir.rules.model import Rule, TextCondition
from agentweir.store.restored_rules import as_exemption
from agentweir.store.tuning_effects import ExceptionScope

TrialRecord = dict[str, Any]

_REDACTED = "[REDACTED:"
_DECODED = "[decoded: "
_MATCHED_MORE = "The rule matched more of the event than the evidence shows."
_SYNTAX = re.compile(r"[\\^$.*+?()\[\]{}|/]")
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029]")


class Offer(NamedTuple):
    """An exception that would have held back an alert."""

    kind: Literal["text", "excerpt", "mention", "conditions", "flow", "rule"]
    title: str
    names: dict[str, str]
    """Scopes that hold one of the alert's names."""
    conditions: Sequence[str] = ()
    text: str = ""

    @property
    def scope(self) -> ExceptionScope:
        # These scopes are patterns, and an agent named * must not exempt every agent.
        globs = {k: [v if k == "field" else glob.escape(v)] for k, v in self.names.items()}
        literal = _SYNTAX.sub(r"\\\g<0>", self.text)
        literal = _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", literal)
        return ExceptionScope.model_validate(
            {
                **globs,
                "condition": list(self.conditions) or None,
                "text": f"^{literal}$" if self.kind == "text" else literal,
                "within": ("quoted_text", "prose") if self.kind == "mention" else (),
            }
        )


class Offers(NamedTuple):
    """From the narrowest to the widest."""

    offers: list[Offer]
    why_no_narrower: str
    """Why none is for the alert's text alone. Empty if one is."""


def offers_for(alert: Alert, rule: Rule | None, event_text: str) -> Offers:
    """``rule`` is the alert's, if it can be tried. ``event_text`` is its event's stored text."""
    given = {"agent": alert.agent_id, "tool": alert.tool_name, "server": alert.server}
    place = {key: name for key, name in given.items() if name}
    for key, name in place.items():
        if not _is_whole(name):
            return Offers([], f"The {key}'s name is not stored whole, so no exception can name it.")
    where = f"for this {' and '.join(place)}" if place else "everywhere"
    whole_rule = Offer("rule", f"Every alert of this rule, real attacks too, {where}", place)
    if (why := _why_only_the_rule(alert, rule)) or not rule:
        return Offers([*_expected_flow(alert, place, where), whole_rule], why)
    shown = _conditions_shown(alert, rule)
    in_field = place | {"field": alert.field}
    offers = []
    if not (why := _why_no_text(alert, rule, shown)):
        text = alert.evidence.strip(CUT)
        if text == alert.evidence:
            title = f"Only this text, in upper or lower case, {where}"
            offers.append(Offer("text", title, in_field, alert.conditions, text))
        else:
            why = "Only an excerpt of the text is stored, and an attacker can add to an excerpt."
            title = f"Any text that contains this excerpt, whatever else it says, {where}"
            offers.append(Offer("excerpt", title, in_field, alert.conditions, text))
    if alert.field == "tool_args":
        title = f"Calls that only mention such a text, {where}"
        offers.append(Offer("mention", title, in_field, alert.conditions))
    if cut := narrowest_cut(rule.logic, alert.conditions):
        # An alert names only the field of its first match.
        is_here = {*cut} <= shown | {alert.conditions[0]} and alert.event_type != "mcp_exchange"
        which = "this condition" if len(cut) == 1 else "any of these conditions"
        title = f"Anything that meets {which}, real attacks too, {where}"
        offers.append(Offer("conditions", title, in_field if is_here else place, cut))
    kept = [offer for offer in offers if _holds_back(offer, alert, rule, event_text)]
    if offers and offers[0].text and offers[0] not in kept:
        why = _MATCHED_MORE
    return Offers([*kept, whole_rule], why)


def stored_texts(alert: Alert, event_text: str) -> list[str]:
    """The texts that an alert can be raised from again. References are not its text."""
    evidence = "" if OPEN in alert.evidence else alert.evidence.strip(CUT)
    # After a call's whole arguments, the store only repeats what matched in them.
    if alert.event_type == "tool_call" and as_object(embedded(event_text.partition("\n")[0])):
        event_text = event_text.partition("\n")[0]
    return [text for text in (evidence, event_text) if text]


def trial_record(alert: Alert, text: str) -> TrialRecord:
    """An event like the alert's, with this text in the field that matched."""
    names = {"agent_id": alert.agent_id, "tool_name": alert.tool_name, "server": alert.server}
    record: TrialRecord = {"type": alert.event_type} | {k: v for k, v in names.items() if v}
    if alert.field in ("", MAIN_FIELD.get(alert.event_type)):
        return record | {"content": text}
    return record | {"fields": {alert.field: text}}


class Trial:
    """Runs one rule on records, with an offer applied or without."""

    def __init__(self, rule: Rule, offer: Offer | None = None) -> None:
        exemptions = [as_exemption(rule.id, "draft", offer.scope)] if offer else []
        self._scanner = scanner_for(rule, exemptions)

    def scan(self, record: TrialRecord) -> ScanResult:
        return self._scanner.scan(Record(json.dumps(record).encode(), "test"))

    def outcome(self, record: TrialRecord) -> Literal["keeps", "suppresses", ""]:
        result = self.scan(record)
        return "keeps" if result.hits else "suppresses" if result.suppressed else ""


def _is_whole(name: str) -> bool:
    return len(name) < LONGEST_LABEL and _REDACTED not in name and "\ufffd" not in name


def _expected_flow(alert: Alert, place: dict[str, str], where: str) -> list[Offer]:
    """The offer for a provenance alert that names both tools, if no rule alerted on its passage."""
    source = alert.source_tool
    if not (source and _is_whole(source) and alert.tool_name) or alert.related_alerts:
        return []
    title = f"Acting on any text from {source} on which no rule alerts, {where}"
    return [Offer("flow", title, place | {"source_tool": source})]


def _why_only_the_rule(alert: Alert, rule: Rule | None) -> str:
    if alert.conditions and not alert.field:
        return (
            "This rule spans events. Its evidence is agentweir's own account of them, which "
            "another attack can share, so an exception cannot single out this one."
        )
    if alert.conditions == ("semantic",) and alert.judge:
        return "The judge read more than the evidence shows, and no condition matched."
    if not rule or not {*alert.conditions} <= {condition.name for condition in rule.conditions}:
        return "The rule cannot be tried again from what is stored."
    return "" if alert.conditions else "The rule fired because a text was missing."


def _why_no_text(alert: Alert, rule: Rule, shown: set[str]) -> str:
    """Why the evidence is no safe description of what matched. Empty if it is one."""
    evidence, first = alert.evidence, alert.conditions[0]
    if not any(c.name == first and isinstance(c, TextCondition) for c in rule.conditions):
        return "The rule matched a signature, a number or a list, and not a text."
    if OPEN in evidence:
        return "The evidence is references to its source, and not the text."
    if evidence.startswith(_DECODED):
        return "The match was hidden in an encoding, and an exception reads only the plain text."
    if _REDACTED in evidence:
        return "Part of the text is redacted, and an attack could differ in just that part."
    if CUT in evidence.strip(CUT):
        return "The middle of the match is not stored."
    return "" if shown >= {*alert.conditions} else _MATCHED_MORE


def _conditions_shown(alert: Alert, rule: Rule) -> set[str]:
    """The conditions with which the evidence alone raises the alert, in the alert's field."""
    records = (trial_record(alert, text) for text in stored_texts(alert, ""))
    hits = (hit for record in records for hit in Trial(rule).scan(record).hits)
    return {name for hit in hits if hit.field == alert.field for name in hit.conditions}


def _holds_back(offer: Offer, alert: Alert, rule: Rule, event_text: str) -> bool:
    """Whether the stored texts agree that the offer holds back the alert."""
    if offer.kind == "mention":
        # Only the whole call shows what it mentions, and what it does.
        texts = stored_texts(alert, event_text)[-1:]
    else:
        # Where an event's text was cut, what is left of it may match in another way.
        texts = stored_texts(alert, "" if CUT in event_text and offer.text else event_text)
    before, after = Trial(rule), Trial(rule, offer)
    records = (trial_record(alert, text) for text in texts)
    alerting = [record for record in records if before.outcome(record) == "keeps"]
    if not alerting:
        return offer.kind == "conditions"
    return all(after.outcome(record) != "keeps" for record in alerting)
