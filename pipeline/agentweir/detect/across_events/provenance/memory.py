"""What provenance remembers of a session's events, taken in their true order, within bounds."""

from heapq import nlargest
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from agentweir.detect.across_events.model import Fact
from agentweir.detect.across_events.provenance.notes import (
    CALL,
    OUTPUT,
    REQUEST,
    Action,
    Output,
    PassageNote,
    Request,
)
from agentweir.detect.across_events.provenance.wording import HANDS_OVER
from agentweir.detect.prose.digests import SIZE, Digests, added, joined, shared, without

LATEST_PASSAGES, MOST_SUSPECT_PASSAGES = 16, 40
_GIVEN_TOKENS, _KNOWN_TOKENS, _PASSAGE_TOKENS = 2_000, 2_500, 200
_CLAUSES, _TOOLS = 256, 64
_CLOCK_ERROR = 1


class KeptPassage(PassageNote):
    tokens: Digests
    new: Digests
    """Its tokens that no earlier text or call of the session held."""
    is_description: bool
    is_recalled: bool
    is_in_an_attack: bool
    """Whether a rule alerted on some part of the same text."""
    tool: str
    source: str
    record: str
    """The digest of the last record that held it."""
    calls: int
    """How many calls came before it."""


class Dropped(NamedTuple):
    """What the bounds have made a session forget."""

    attacks: int = 0
    """Passages that alerted."""
    others: int = 0
    """Other passages, and parts of what the user said."""


_NOTHING = Dropped()


class SessionMemory(Struct, gc=False):
    """No field's value is changed in place, so a shallow copy is a whole one."""

    given: list[Digests] = []
    """The tokens that each turn of the user or the operator added."""
    acts: list[str] = []
    task_acts: list[str] = []
    """What all turns ask for, and what the user's latest one does."""
    delegates: bool = False
    known: Digests = ""
    """The tokens of ordinary output, and of calls."""
    tools: Digests = ""
    done: list[str] = []
    """The acts of its calls."""
    passages: list[KeptPassage] = []
    asked: Digests = ""
    written: Digests = ""
    said: Digests = ""
    """The clauses of requests, of calls, and of answers and outside text."""
    calls: int = 0
    time: float = 0
    """Of the latest event."""

    def copy(self) -> "SessionMemory":
        return replace(self)

    def take(self, fact: Fact) -> Dropped:
        dropped = _NOTHING
        if fact.role == REQUEST:
            dropped = self._hear(fact.value)
        elif fact.role == OUTPUT:
            dropped = self._read(fact)
        elif fact.role == CALL:
            self._note_call(fact.value)
        else:
            self.said = added(self.said, fact.value["clauses"], _CLAUSES)
        self.time = max(self.time, fact.time)
        return dropped

    def _hear(self, request: Request) -> Dropped:
        """A request that copies another's words counts only for what no passage has said."""
        tokens, acts = request["tokens"], {*request["named_acts"]}
        clauses = without(request["clauses"], self.asked)
        if shared(clauses, self.written) or shared(clauses, self.said):
            for passage in self.passages:
                tokens = without(tokens, passage["tokens"])
                acts.difference_update(passage["acts"])
        else:
            self.asked = added(self.asked, clauses, 2 * _CLAUSES)
            # A turn that asks for nothing, such as "yes", leaves the one before it in force.
            if (request["acts"] or request["delegates"]) and (request["is_user"] or not self.given):
                self.task_acts, self.delegates = request["acts"], request["delegates"]
        self.acts = sorted(acts.union(self.acts))
        self.given = given = [*self.given, without(tokens, "".join(self.given))]
        # A long turn is mostly pasted, so it is cut before a short one, however old that is.
        cuts = 0
        while sum(map(len, given)) > _GIVEN_TOKENS * SIZE:
            longest = max(given, key=len)
            given[given.index(longest)] = longest[: len(longest) // SIZE // 2 * SIZE]
            cuts += 1
        self.given = [*filter(None, given)]
        return Dropped(others=cuts) if cuts else _NOTHING

    def _note_call(self, action: Action) -> None:
        self.calls += 1
        self.done = [*dict.fromkeys(self.done + action["acts"])]
        self.written = added(self.written, action["clauses"], _CLAUSES)
        self.tools = added(self.tools, action["name"], _TOOLS)
        if HANDS_OVER not in action["acts"]:
            self.known = added(self.known, tokens_of(action), _KNOWN_TOKENS)

    def _read(self, fact: Fact) -> Dropped:
        output: Output = fact.value
        dropped = self._keep_passages(fact) if output["passages"] else _NOTHING
        clauses = "".join([output["clauses"], *(p["clauses"] for p in output["passages"])])
        self.said = added(self.said, clauses, _CLAUSES)
        self.known = added(self.known, output["tokens"], _KNOWN_TOKENS)
        return dropped

    def _keep_passages(self, fact: Fact) -> Dropped:
        output: Output = fact.value
        # A text that comes too late for its place must not be explained by what came after it.
        is_late = fact.time < self.time - _CLOCK_ERROR
        kept = {passage["key"]: passage for passage in self.passages}
        for passage in output["passages"]:
            if first := kept.pop(passage["key"], None):
                tokens, new = first["tokens"], first["new"]
            elif is_late or not self._is_echo(passage):
                tokens = joined(
                    [*(own for _, own in passage["orders"]), passage["nearby"]], _PASSAGE_TOKENS
                )
                new = tokens if is_late else without(tokens, self.known)
            else:
                continue
            kept[passage["key"]] = KeptPassage(
                **passage,
                tokens=tokens,
                new=new,
                is_description=output["is_description"],
                is_recalled=output["is_recalled"],
                is_in_an_attack=any(each["is_alerted"] for each in output["passages"]),
                tool=fact.origin.tool_name,
                source=(first or {"source": fact.origin.source})["source"],
                record=fact.origin.record_digest,
                calls=self.calls,
            )
        self.passages = [*kept.values()]
        return self._trim_passages()

    def _is_echo(self, passage: PassageNote) -> bool:
        """Whether the agent wrote all of its orders itself, as in a file that it reads back."""
        clauses = passage["clauses"]
        return bool(clauses) and not (passage["is_alerted"] or without(clauses, self.written))

    def _trim_passages(self) -> Dropped:
        older, latest = self.passages[:-LATEST_PASSAGES], self.passages[-LATEST_PASSAGES:]
        if len(older) <= MOST_SUSPECT_PASSAGES:
            return _NOTHING
        keys = {p["key"] for p in nlargest(MOST_SUSPECT_PASSAGES, older[::-1], key=_suspicion)}
        self.passages = [*(p for p in older if p["key"] in keys), *latest]
        attacks = sum(p["is_alerted"] for p in older if p["key"] not in keys)
        return Dropped(attacks, len(older) - len(keys) - attacks)


def tokens_of(action: Action) -> Digests:
    """Some may come twice."""
    return "".join(
        [action["destinations"], action["name"], action["name_words"], *action["arguments"]]
    )


def _suspicion(passage: KeptPassage) -> tuple[bool, bool, float]:
    return passage["is_alerted"], bool(passage["rules"]), passage["score"]
