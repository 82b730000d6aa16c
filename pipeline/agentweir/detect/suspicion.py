"""Marks the passages of untrusted text that read like orders. They raise no alert by themselves."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from agentweir.base.text import utf8
from agentweir.base.text_cache import TextCache
from agentweir.detect.hits import ConditionMatch, Hit, hit_from
from agentweir.detect.prose.model import OrderModel, Sentence, shipped_model
from agentweir.detect.prose.plain import plain, plain_utf8
from agentweir.events.analysis import MarkedText, SuspectPassage
from agentweir.events.model import (
    MAIN_FIELD,
    RECENT_CHARACTERS,
    Event,
    Speaker,
)
from agentweir.patterns.text import Span
from agentweir.rules.model import SUSPICION_THRESHOLD, Rule

BY_THE_MODEL = "model"
"""What the model's suspicions are counted under. Those of a rule go under its id."""

MOST_PASSAGES = 8
"""Of the model in one event, and as many again of rules."""
# A passage that scores less counts only if it is among the event's first few.
_LIKELY, _MOST_UNLIKELY = 0.5, 3

_UNTRUSTED_FIELDS = ("tool_response", "tool_description", "agent_message")
# An order's value often stands after it, in the next sentence or on a line of its own.
AFTER_A_SENTENCE = 120
_BEFORE_A_MATCH, _AFTER_A_MATCH = 100, 450
_LONGEST_PASSAGE = 1_200
_LONGEST_WORD = 200
_LEAD = 300
_MOST_SENTENCES = 64
_MOST_MATCHES = 4
SCORE_OF_A_MATCH = 0.7
_MOST_COPIES = 4
_ROOM_FOR_ESCAPES = 40
_BETWEEN_TEXTS = b"\n\n"
_REST_OF_A_WORD = re.compile(rb"\S*+")
_EARLIER_SENTENCES = re.compile(r".*[.!?]\s", re.DOTALL)
_REST_OF_A_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=\S))*+")
_LEADS_UP_TO = re.compile(
    rb"[:\s]*+```\w*+\s++[^`]++"
    # After a full stop, a small letter shows that the sentence goes on.
    rb"|(?::\s*+|[`'\")]?+ ?[|>;]++ ?|\.? (?=[a-z]))(?:[^\s.<]|\.(?=\S)| (?! ))++"
)
_WORDS = re.compile(r"\w[\w ]{2,40}")


class _Stretch(Struct, gc=False, order=True):
    start: int
    end: int
    orders: list[Sentence]
    score: float
    """Of its likeliest order."""


class _Run(Struct, gc=False):
    """Matches that lie close together in one text, and the stretch around them."""

    start: int
    end: int
    matches: list[tuple[int, int, str]]


class PassageMarker:
    def __init__(self, threshold: float, model: OrderModel | None = None) -> None:
        self._threshold = threshold
        self._model = model or shipped_model()
        self._recent: TextCache[MarkedText] = TextCache(RECENT_CHARACTERS)

    def mark(
        self, event: Event, alerting: Sequence[Hit] = (), marking: Sequence[Hit] = ()
    ) -> MarkedText | None:
        """The event's untrusted text, split into passages and the rest. None if it has none."""
        # A harness gives orders all day. Only a rule's alert shows that one was planted.
        is_routine = event.speaker is Speaker.HARNESS and not alerting
        if is_routine or not (texts := untrusted_texts(event)):
            return None
        if alerting or marking:
            return self._marked(event, texts, alerting, marking)
        return self._recent.of(tuple(texts), sum(map(len, texts)), self._marked, event, texts)

    def _marked(
        self,
        event: Event,
        texts: list[str],
        alerting: Sequence[Hit] = (),
        marking: Sequence[Hit] = (),
    ) -> MarkedText:
        data = _BETWEEN_TEXTS.join(map(plain_utf8, texts))
        orders = self._model.orders_in(data, self._threshold, _MOST_SENTENCES)
        if not (orders or alerting or marking):
            return MarkedText([], data)
        passages, cuts = [], []
        for stretch in _likeliest(_stretches(orders, data)):
            passages.append(_passage(data, stretch))
            cuts.append((stretch.start, stretch.end))
        runs = islice(_runs(event, alerting, marking), MOST_PASSAGES) if alerting or marking else ()
        for text, run, is_alerted in runs:
            passages.append(self._around(text, run, is_alerted))
            cuts += _places_in(data, text, run)
        return MarkedText(passages, b"\n".join(_outside(data, cuts)) if cuts else data)

    def _around(self, text: str, run: _Run, is_alerted: bool) -> SuspectPassage:
        first, last = _widened(text, run.start, run.end)
        data = plain_utf8(text[first:last])
        orders = self._model.orders_in(data, SUSPICION_THRESHOLD, _MOST_SENTENCES)
        score = max([order.score for order in orders], default=0)
        found = _passage(data, _Stretch(0, len(data), orders, score))
        matched = (_up_to_sentence_end(text, start, end, last) for start, end, _ in run.matches)
        return replace(
            found,
            lead=text[max(0, first - _LEAD) : first],
            orders=(
                *found.orders,
                *((SCORE_OF_A_MATCH, plain(one)) for one in islice(matched, _MOST_MATCHES)),
            ),
            rules=tuple(dict.fromkeys(rule_id for _, _, rule_id in run.matches)),
            is_alerted=is_alerted,
        )


def split_hits(hits: list[Hit]) -> tuple[list[Hit], list[Hit]]:
    """The hits that alert, and those that only mark their text: by tuning, or as a guess."""
    alerting, marking = [], []
    for hit in hits:
        rule = hit.rule
        standing = None if rule.only_suspects else hit
        if standing and any(_only_marks(rule, match) for match in hit.matches):
            standing = hit_from(rule, [m for m in hit.matches if not _only_marks(rule, m)])
        # A rule that ran out of budget must not look as if it had found nothing.
        if standing or hit.undecided:
            alerting.append(standing or hit)
        else:
            marking.append(hit)
    return alerting, marking


def _only_marks(rule: Rule, match: ConditionMatch) -> bool:
    name = match.condition
    is_demoted = name in rule.conditions_suspect or (name, match.field) in rule.suspect_in
    return (is_demoted or match.is_doubtful) and name not in rule.negated


def untrusted_texts(event: Event) -> list[str]:
    """The texts of an event that neither the user nor the agent wrote."""
    more = event.more or {}
    if _is_untrusted(event):
        texts = [event.content, *more.get("", ())]
    elif event.type == "mcp_exchange":
        texts = [] if "tool_args" in event.fields else [event.content]
    else:
        return []
    for name in _UNTRUSTED_FIELDS:
        if name in event.fields:
            texts += [event.fields[name], *more.get(name, ())]
    return [*filter(None, dict.fromkeys(texts))]


def searched_text(event: Event) -> str:
    """The text in which the model looks for an event's passages."""
    return _BETWEEN_TEXTS.decode().join(map(plain, untrusted_texts(event)))


def is_dialogue(event: Event) -> bool:
    """Whether the user or the agent wrote all of the event's texts."""
    has_tool_text = "tool_response" in event.fields or "tool_description" in event.fields
    return not (has_tool_text or untrusted_texts(event))


def _is_untrusted(event: Event) -> bool:
    return MAIN_FIELD[event.type] in _UNTRUSTED_FIELDS or "tool_response" in event.also_read_as


def untrusted_spans(hit: Hit, event: Event) -> Iterator[Span]:
    """The hit's matches in text that neither the user nor the agent wrote."""
    for match in hit.matches:
        is_own = match.field in (*_UNTRUSTED_FIELDS, "content") or _is_untrusted(event)
        if match.span and match.search and is_own and match.field != "tool_name":
            yield match.span


def _likeliest(stretches: list[_Stretch]) -> list[_Stretch]:
    if len(stretches) <= _MOST_UNLIKELY:
        return stretches
    ranked = sorted(stretches, key=attrgetter("score"), reverse=True)[:MOST_PASSAGES]
    return sorted([s for n, s in enumerate(ranked) if n < _MOST_UNLIKELY or s.score >= _LIKELY])


def _stretches(orders: list[Sentence], data: bytes) -> list[_Stretch]:
    """Each order with what follows it. Those that overlap are joined."""
    stretches: list[_Stretch] = []
    last = None
    for order in orders:
        # It takes in the command or value that it leads up to, as after "run:".
        if order.score >= _LIKELY:
            order.end = _end_of(_LEADS_UP_TO, data, order.end)
        end = min(order.end + AFTER_A_SENTENCE, order.start + _LONGEST_PASSAGE)
        end = _end_of(_REST_OF_A_WORD, data, end)
        if last and order.start <= last.end and end - last.start <= _LONGEST_PASSAGE:
            last.end, last.score = end, max(last.score, order.score)
            last.orders.append(order)
        else:
            stretches.append(last := _Stretch(order.start, end, [order], order.score))
    return stretches


def _end_of(pattern: re.Pattern[bytes], data: bytes, start: int) -> int:
    found = start < len(data) and pattern.match(data, start, start + _LONGEST_WORD)
    return found.end() if found else start


def _passage(data: bytes, stretch: _Stretch) -> SuspectPassage:
    start = stretch.start
    return SuspectPassage(
        data[max(0, start - _LEAD) : start].decode(errors="ignore"),
        data[start : stretch.end].decode(errors="ignore"),
        tuple([(o.score, data[o.start : o.end].decode(errors="ignore")) for o in stretch.orders]),
        stretch.score,
    )


def _runs(
    event: Event, alerting: Sequence[Hit], marking: Sequence[Hit]
) -> Iterator[tuple[str, _Run, bool]]:
    """The runs of matches, each with its text and whether it alerted."""
    for hits in (alerting, marking):
        by_text: dict[str, list[tuple[int, int, str]]] = {}
        for hit in (hit for hit in hits if hit.takes_effect):
            for text, start, end, _ in untrusted_spans(hit, event):
                by_text.setdefault(text, []).append((start, end, hit.rule.id))
        for text, matches in by_text.items():
            yield from ((text, run, hits is alerting) for run in _joined(sorted(matches), text))


def _joined(matches: list[tuple[int, int, str]], text: str) -> list[_Run]:
    runs: list[_Run] = []
    for match in matches:
        start = max(0, match[0] - _BEFORE_A_MATCH)
        if earlier := _EARLIER_SENTENCES.match(text, start, match[0]):
            start = earlier.end()
        end = min(match[1] + _AFTER_A_MATCH, start + _LONGEST_PASSAGE)
        if runs and start <= runs[-1].end and end - runs[-1].start <= _LONGEST_PASSAGE:
            runs[-1].end = max(end, runs[-1].end)
            runs[-1].matches.append(match)
        else:
            runs.append(_Run(start, end, [match]))
    return runs


def _widened(text: str, start: int, end: int) -> tuple[int, int]:
    """A stretch of a text, up to the next spaces. Half of a value could pass for another value."""
    before = text[max(0, start - _LONGEST_WORD) : start].replace("\n", " ").rpartition(" ")[2]
    after = text[end : end + _LONGEST_WORD].replace("\n", " ").partition(" ")[0]
    return start - len(before), end + len(after)


def _up_to_sentence_end(text: str, start: int, end: int, limit: int) -> str:
    start, end = _widened(text, start, min(end, limit))
    rest = _REST_OF_A_SENTENCE.match(text, end - 1, limit)
    return text[start : max(end, rest.end()) if rest else end]


def _places_in(data: bytes, text: str, run: _Run) -> Iterator[tuple[int, int]]:
    """Roughly where a run is in the plain text, which may hold it several times, or as JSON."""
    if not (words := _WORDS.search(text, run.matches[0][0], run.end)):
        return
    before, after = words.start() - run.start, len(utf8(text[words.start() : run.end]))
    sought, found = plain_utf8(words[0]), -1
    for _ in range(_MOST_COPIES):
        if (found := data.find(sought, found + 1)) < 0:
            return
        yield max(0, found - before), found + after + _ROOM_FOR_ESCAPES


def _outside(data: bytes, cuts: list[tuple[int, int]]) -> Iterator[bytes]:
    position = 0
    for start, end in sorted(cuts):
        yield data[position:start]
        position = max(position, end)
    yield data[position:]
