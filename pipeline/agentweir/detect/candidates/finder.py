"""Picks what a judge is asked of each event: hits to confirm, suspicions, and a sample."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256

from msgspec import structs

from agentweir.alerts.model import Alert
from agentweir.base.digest_key import DigestKey
from agentweir.detect.candidates import stretches
from agentweir.detect.candidates.model import Candidate, JudgePolicy, Kind, not_judged
from agentweir.detect.enrichment import Enricher
from agentweir.detect.hits import ConditionMatch, Hit, whole
from agentweir.detect.origin import RecordOrigin
from agentweir.detect.result import ScanResult
from agentweir.detect.suppression import Suppressor
from agentweir.detect.suspicion import AFTER_A_SENTENCE, is_dialogue, searched_text, untrusted_spans
from agentweir.events.analysis import Analysis, SuspectPassage
from agentweir.events.model import MAIN_FIELD, Event
from agentweir.patterns.text import Span
from agentweir.rules.model import NEEDS_A_JUDGE, NO_JUDGE, Rule, RuleSet
from agentweir.rules.questions import Question, confirmation_of

MOST_CANDIDATES = 1_000
"""Of one record."""

_CONDITION = "semantic"


def is_answerable(rule: Rule, policy: JudgePolicy) -> bool:
    """Whether this judge can answer the rule's own question."""
    return rule.semantic is not None and (policy.reads_prompts or rule.semantic.suits_classifier)


def with_judge(rules: RuleSet, policy: JudgePolicy | None) -> RuleSet:
    """The rule set, with what this judge answers, and those rules running that lacked only it."""
    if not policy:
        return rules
    judged = {
        rule.id: _share(rule, policy)
        for rule in rules.rules
        if rule.reason in ("", NEEDS_A_JUDGE, NO_JUDGE) and is_answerable(rule, policy)
    }
    if not judged:
        return rules
    running = (
        replace(r, cannot_run="", switched_off="") if r.id in judged else r for r in rules.rules
    )
    # The store keeps each rule's state under the digest.
    marks = sorted(name if share else f"{name}:unsampled" for name, share in judged.items())
    digest = sha256(" ".join([rules.digest, *marks]).encode()).hexdigest()[:32]
    return replace(rules, rules=tuple(running), digest=digest, judged=judged)


def sampled_shares(rules: RuleSet, policy: JudgePolicy) -> dict[Rule, float]:
    """The semantic rules that sample their events for this judge, each with its share."""
    return {
        rule: _share(rule, policy)
        for rule in rules.rules
        if rule.runs and is_answerable(rule, policy) and not rule.reads_passages
    }


def _share(rule: Rule, policy: JudgePolicy) -> float:
    return policy.sample if rule.sample is None else rule.sample


def question_of(rule: Rule, event: Event) -> Question:
    """What a judge is asked for the rule: its own question, or else whether a hit is real."""
    if rule.semantic:
        is_about_injection = rule.semantic.suits_classifier or rule.category == "prompt-injection"
        question = replace(rule.semantic.question, is_about_injection=is_about_injection)
    else:
        question = confirmation_of(rule.title, rule.description)
    return replace(question, is_about_dialogue=is_dialogue(event))


class CandidateFinder:
    def __init__(
        self, rules: RuleSet, policy: JudgePolicy, enricher: Enricher, suppressor: Suppressor
    ) -> None:
        self._min_score = policy.min_score
        self._enricher = enricher
        self._suppressor = suppressor
        self.passage_rules = [rule for rule in rules.rules if rule.runs and rule.reads_passages]
        self._shares = sampled_shares(rules, policy)
        self._largest_share = max(self._shares.values(), default=0)

    def find(
        self,
        analysis: Analysis,
        hits: Sequence[Hit],
        alerts: Sequence[Alert],
        marking: Sequence[Hit],
        origin: RecordOrigin,
        result: ScanResult,
    ) -> None:
        """Adds the event's candidates to the result. ``alerts`` are those of ``hits``."""
        event = analysis.event
        if event.is_span:
            return
        if hits:
            self._add_confirmations(event, hits, alerts, origin.key, result)
        for kind, hit, spans in self._questions(analysis, hits, marking, origin):
            if len(result.candidates) >= MOST_CANDIDATES:
                result.note_unjudged("crowded")
            elif not self._is_excepted(hit, analysis):
                [alert] = self._enricher.alerts([hit], event, origin)
                result.candidates.append(
                    _candidate(kind, hit.rule, event, alert, spans, origin.key)
                )

    def _is_excepted(self, hit: Hit, analysis: Analysis) -> bool:
        if all(match.condition != _CONDITION for match in hit.matches):
            return False  # A pattern's hit has met the exceptions already.
        # What an exception leaves of a hit must meet its rule's logic, which knows only patterns.
        stand_in = structs.replace(hit, rule=replace(hit.rule, logic=_CONDITION))
        return not self._suppressor.apply([stand_in], analysis)[0]

    @staticmethod
    def _add_confirmations(
        event: Event,
        hits: Sequence[Hit],
        alerts: Sequence[Alert],
        key: DigestKey,
        result: ScanResult,
    ) -> None:
        marked = {hit.rule.id: hit for hit in hits if hit.rule.confirm and not hit.undecided}
        for alert in alerts:
            if hit := marked.get(alert.rule_id):
                spans = stretches.behind(hit, event)
                is_crowded = len(result.candidates) >= MOST_CANDIDATES
                if is_crowded or stretches.is_too_long(spans):
                    result.note_unjudged(cause := "crowded" if is_crowded else "too_long")
                    alert.judge_reason = not_judged(cause)
                else:
                    result.candidates.append(
                        _candidate("confirmation", hit.rule, event, alert, spans, key)
                    )

    def _questions(
        self, analysis: Analysis, hits: Sequence[Hit], marking: Sequence[Hit], origin: RecordOrigin
    ) -> Iterator[tuple[Kind, Hit, list[Span]]]:
        """For each rule that the judge could make fire, the hit that it would be and its text."""
        event, marked = analysis.event, analysis.marked
        settled = {hit.rule for hit in hits}
        draw = _draw(analysis, origin) if self._largest_share else 1
        for rule, share in self._shares.items() if draw < self._largest_share else ():
            if draw < share and rule not in settled and (read := stretches.read_by(rule, event)):
                settled.add(rule)
                text, field = read[0]
                hit = Hit(rule, [ConditionMatch(_CONDITION, field, whole(text))], False)
                has_marked = any(other.rule is rule for other in marking)
                yield "suspicion" if has_marked else "sample", hit, [whole(t) for t, _ in read]
        for hit in marking:
            if hit.rule in self._shares and hit.rule not in settled:
                spans = [match.span for match in hit.matches if match.span and match.search]
                yield "suspicion", hit, stretches.around(spans) or stretches.behind(hit, event)
        is_alerted = any(hit.takes_effect for hit in hits)
        if self.passage_rules and marked and marked.passages and not is_alerted:
            others = [hit for hit in marking if hit.rule not in self._shares]
            yield from self._passages(event, marked.passages, others)

    def _passages(
        self, event: Event, marked: list[SuspectPassage], marking: Sequence[Hit]
    ) -> Iterator[tuple[Kind, Hit, list[Span]]]:
        spans = [s for hit in marking if not hit.rule.shadow for s in untrusted_spans(hit, event)]
        if scored := [p for p in marked if not p.rules and p.score >= self._min_score]:
            text = searched_text(event)
            best_first = sorted(scored, key=lambda passage: -passage.score)
            spans = [*(self._likely_part(passage, text) for passage in best_first), *spans]
        field = "tool_description" if "tool_description" in event.fields else MAIN_FIELD[event.type]
        for rule in self.passage_rules if spans else ():
            if not rule.event_types or event.type in rule.event_types:
                hit = Hit(rule, [ConditionMatch(_CONDITION, field, spans[0])], False)
                yield "suspicion", hit, stretches.around(spans)

    def _likely_part(self, passage: SuspectPassage, text: str) -> Span:
        """A passage less the weak sentences that it may open or go on with."""
        likely = [sentence for score, sentence in passage.orders if score >= self._min_score]
        whole_passage = passage.text
        start = whole_passage.find(likely[0])
        end = whole_passage.rfind(likely[-1]) + len(likely[-1]) + AFTER_A_SENTENCE
        return _place_of(whole_passage[start:end], text)


def _draw(analysis: Analysis, origin: RecordOrigin) -> float:
    """A number from 0 to 1 that is the same whenever the event is read again."""
    return int.from_bytes(analysis.identity(origin.source)[:6]) / 2**48


def _place_of(passage: str, text: str) -> Span:
    # A passage has lost any lone surrogate that it held.
    start = text.find(passage)
    return whole(text) if start < 0 else Span(text, start, start + len(passage))


def _candidate(
    kind: Kind, rule: Rule, event: Event, alert: Alert, spans: list[Span], key: DigestKey
) -> Candidate:
    read = [*stretches.within_limit(spans)]
    return Candidate(
        kind=kind,
        alert=alert,
        question=question_of(rule, event),
        pointers=tuple(stretches.pointer_to(span, key) for span in read),
        texts=tuple(stretches.redacted(span.text, span.start, span.end) for span in read),
        is_cut=stretches.is_too_long(spans),
        has_fallback=not rule.needs_judge,
    )
