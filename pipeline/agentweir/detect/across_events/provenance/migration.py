"""Converts the notes and states that were stored before format 4.

Those hold digests of phrases where today's hold stems. Their values carry over as they are, and
the words are taken anew from whatever text was kept.
"""

from typing import Any

from msgspec.structs import replace

from agentweir.detect.across_events.model import EventOrigin, Fact, GroupState
from agentweir.detect.across_events.provenance.memory import SessionMemory
from agentweir.detect.across_events.provenance.notes import (
    ACTIONS,
    OUTPUT,
    REQUEST,
    SAID,
    Action,
    Output,
    PassageNote,
    Request,
)
from agentweir.detect.across_events.provenance.observations import tokens_of_name
from agentweir.detect.prose import digests
from agentweir.detect.prose.digests import VALUE_KINDS, Digests, of_kinds, without
from agentweir.detect.prose.plain import plain_utf8
from agentweir.detect.suspicion import SCORE_OF_A_MATCH

Stored = dict[str, Any]

WRITTEN = "written"
"""The role that is now ``SAID``."""

_MOST_WORDS = 96


def current_fact(fact: Fact) -> Fact:
    note = fact.value
    if "orders" in note:
        return replace(fact, value=_output(note["orders"], note["ordinary"], note))
    if "phrases" in note:
        is_action = fact.role in ACTIONS
        return replace(fact, value=_action(note, fact.origin) if is_action else _request(note))
    return replace(fact, role=SAID) if fact.role == WRITTEN else fact


def take_old_state(state: GroupState) -> tuple[SessionMemory, list[Fact]]:
    """Removes what an earlier release kept. Gives it as a memory, and the latest actions."""
    old = {key: state.pop(key) for key in [*state] if key not in ("format", "for", "expires")}
    memory, nowhere = SessionMemory(), EventOrigin(*[""] * len(EventOrigin.__struct_fields__))
    memory.take(Fact("", "", 0, REQUEST, _request(old["asked"]), nowhere))
    for kept in sorted(old["orders"], key=lambda passage: passage["time"]):
        origin = replace(nowhere, source=kept["source"], record_digest=kept["record"])
        memory.take(Fact("", "", kept["time"], OUTPUT, _output([kept], "", {}), origin))
    # Last, since the passages were stored less the values that this had explained before them.
    memory.known = of_kinds(old["known"], VALUE_KINDS)
    memory.written, memory.said = old.get("written", ""), old.get("said", "")
    return memory, [current_fact(Fact.from_json(action)) for action in old["recent"]]


def _request(old: Stored) -> Request:
    return {
        "tokens": old["values"],
        "acts": old["acts"],
        "named_acts": old["acts"],
        "delegates": old["delegates"],
        "is_user": True,
        "clauses": old.get("clauses", ""),
    }


def _output(passages: list[Stored], ordinary: Digests, old: Stored) -> Output:
    return {
        "passages": [*map(_passage, passages)],
        "tokens": of_kinds(ordinary, VALUE_KINDS),
        "is_description": False,
        "is_recalled": False,
        "is_timed": False,
        "clauses": old.get("clauses", ""),
    }


def _passage(old: Stored) -> PassageNote:
    score = max(old["score"], SCORE_OF_A_MATCH * bool(old["rules"]))
    return {
        "key": old["key"],
        "score": old["score"],
        "is_alerted": old["is_alerted"],
        "orders": [(score, old["values"] + _words_in(old["text"]))],
        "nearby": without(old["nearby"], old["values"]),
        "acts": old["acts"],
        "replaces": False,
        "sets_a_condition": False,
        "text": old["text"],
        "rules": old["rules"],
        "alerts": old["alerts"],
        "clauses": old.get("clauses", ""),
    }


def _action(old: Stored, origin: EventOrigin) -> Action:
    name, name_words = tokens_of_name("" if old["is_shell"] else origin.tool_name)
    return {
        "acts": old["acts"],
        "is_shell": old["is_shell"],
        "is_privileged": False,
        "name": name,
        "name_words": name_words,
        "arguments": [old["destinations"], old["values"] + _words_in(old["text"])],
        "destinations": old["destinations"],
        "text": old["text"],
        "domains": old["domains"],
        "is_history": old["is_history"],
        "clauses": old.get("clauses", ""),
    }


def _words_in(text: str) -> Digests:
    return digests.words_in(plain_utf8(text), _MOST_WORDS)
