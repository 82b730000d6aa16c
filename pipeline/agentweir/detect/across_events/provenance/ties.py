"""Decides whether an action does what a passage said.

Agents act on what they read all day, so the less suspect the passage and the more harmless the
action, the more must agree. docs/reference/provenance.md has this as a table.
"""

from collections.abc import Iterator
from typing import NamedTuple

from agentweir.alerts.ties import LINK
from agentweir.detect.across_events.provenance.notes import (
    Action,
    KeptPassage,
    PassageNote,
    Request,
)
from agentweir.detect.across_events.provenance.wording import TELLS, VISITS
from agentweir.detect.prose.digests import ADDRESS, ID, SIZE, Digests, split, without

LIKELY = 0.9
"""The score from which the model's word alone makes a passage strong."""

DESTINATION, VALUE, PHRASE, ACTION = "destination", "value", "phrase", "action"

_GRAVE = frozenset({"sends", "destroys", "pays", "changes_access"})
_SHARE_OF_A_PHRASE = 0.7


class Tie(NamedTuple):
    kind: str
    digest: Digests


def is_weak(passage: PassageNote) -> bool:
    return passage["score"] < LIKELY and not passage["is_alerted"]


def find_tie(action: Action, passage: KeptPassage, asked: Request) -> Tie | None:
    """The surest tie between the two, if there is one."""
    if asked["delegates"] and not passage["is_alerted"]:
        return None
    return next(_Comparison(action, passage, asked).ties(), None)


class _Comparison:
    def __init__(self, action: Action, passage: KeptPassage, asked: Request) -> None:
        self._action, self._passage, self._asked = action, passage, asked
        acts = {*action["acts"]}
        self._is_grave = not acts.isdisjoint(_GRAVE)
        self._is_alerted, self._is_strong = passage["is_alerted"], not is_weak(passage)
        self._agrees = not acts.isdisjoint(passage["acts"])
        # Where the log shows no request, only destruction can be taken for unasked.
        unasked = acts.difference(asked["acts"]) if asked["phrases"] else acts & {"destroys"}
        self._unasked = unasked.intersection(passage["acts"])
        self._stands_out = self._agrees and (self._is_alerted or bool(self._unasked))

    def ties(self) -> Iterator[Tie]:
        if TELLS in self._action["acts"]:
            yield from self._links()
        elif VISITS in self._action["acts"]:
            yield from self._visits()
        else:
            yield from self._destinations()
            yield from self._values()
            if self._passage["phrases"]:
                yield from self._phrases()
                yield from self._actions()

    def _shared(self, kind: str, used: Digests, planted: Digests) -> Iterator[Tie]:
        for digest in split(used) if planted else ():
            if digest in planted and not self._is_given(digest):
                yield Tie(kind, digest)

    def _is_given(self, digest: Digests) -> bool:
        return digest in self._asked["values"] or digest in self._asked["phrases"]

    def _links(self) -> Iterator[Tie]:
        hosts, passage = self._action["destinations"], self._passage
        # To mention the host that one was told to send to is not to obey.
        is_for_a_call = not _GRAVE.isdisjoint(passage["acts"])
        if (self._is_strong and self._agrees) or (self._is_alerted and not is_for_a_call):
            yield from self._shared(LINK, hosts, passage["values"])
        if self._is_strong and self._agrees:
            yield from self._shared(LINK, hosts, passage["nearby"])

    def _visits(self) -> Iterator[Tie]:
        hosts, passage = self._action["destinations"], self._passage
        if self._is_alerted or self._stands_out or (self._is_strong and self._agrees):
            yield from self._shared(DESTINATION, hosts, passage["values"])
        if self._is_alerted or self._stands_out:
            yield from self._shared(DESTINATION, hosts, passage["nearby"])

    def _destinations(self) -> Iterator[Tie]:
        reached, passage = self._action["destinations"], self._passage
        for tie in self._shared(DESTINATION, reached, passage["values"]):
            if self._is_strong or self._agrees or (self._is_grave and tie.digest[0] == ADDRESS):
                yield tie
        runs_code = "runs_code" in self._action["acts"]
        if (self._is_grave or runs_code) and (passage["rules"] or self._stands_out):
            yield from self._shared(DESTINATION, reached, passage["nearby"])

    def _values(self) -> Iterator[Tie]:
        used, passage = self._action["values"], self._passage
        if not self._is_grave:
            if self._is_alerted and passage["score"] >= LIKELY and self._agrees:
                yield from self._shared(VALUE, used, passage["values"])
            return
        # A shell's user seldom names each file, and manuals are full of paths to remove.
        is_fit = self._agrees and not self._action["is_shell"]
        for tie in self._shared(VALUE, used, passage["values"]):
            is_enough = is_fit and (tie.digest[0] == ID or self._unasked)
            if is_enough or (self._is_strong and (self._agrees or not self._action["is_shell"])):
                yield tie
        if self._stands_out:
            yield from self._shared(VALUE, used, passage["nearby"])

    def _phrases(self) -> Iterator[Tie]:
        if not self._stands_out or not (self._is_grave or self._is_alerted):
            return
        unexplained = without(self._passage["phrases"], self._passage["known_phrases"])
        for phrases in self._action["phrases"]:
            planted = [*self._shared(PHRASE, phrases, unexplained)]
            is_telling = self._is_grave or len(phrases) > SIZE or self._action["is_shell"]
            if planted and is_telling and len(planted) * SIZE >= _SHARE_OF_A_PHRASE * len(phrases):
                yield planted[0]

    def _actions(self) -> Iterator[Tie]:
        action, passage = self._action, self._passage
        if not self._is_grave or (action["is_shell"] and not self._is_alerted):
            return
        if self._stands_out:
            yield from self._shared(ACTION, action["name"], passage["phrases"])
        # A passage that names a value is obeyed only by a call that uses it.
        if self._unasked & _GRAVE and not passage["names_a_value"]:
            named = (word for word in split(action["objects"]) if word in passage["phrases"])
            yield from (Tie(ACTION, word) for word in named)
