"""Candidates as Kafka messages.

Each carries its question and its alert. The judge then needs no rules, so a reload cannot strand a
backlog.
"""

from dataclasses import fields

import orjson
from pydantic import TypeAdapter

from agentweir.alerts.earlier_releases import upgraded
from agentweir.base.json_bytes import json_bytes
from agentweir.detect.candidates.model import Candidate
from agentweir.kafka.clients import StreamError
from agentweir.kafka.publisher import KafkaMessage
from agentweir.rules.questions import MOST_VOTES

FORMAT = 1

_CANDIDATE = TypeAdapter(Candidate)


def as_message(candidate: Candidate, *, with_text: bool) -> KafkaMessage:
    """The message holds its question, so it can be settled whatever rules run by then."""
    value = {field.name: getattr(candidate, field.name) for field in fields(candidate)}
    value |= {"format": FORMAT, "pointers": [[*pointer] for pointer in candidate.pointers]}
    if not with_text:
        del value["texts"]
    return KafkaMessage(json_bytes(value), candidate.alert.alert_id.encode())


def candidate_in(value: bytes) -> Candidate | None:
    """None for what is no candidate. Raises StreamError for one that a newer release wrote."""
    try:
        given = orjson.loads(value)
        if given["format"] > FORMAT:
            raise StreamError("a newer release wrote a candidate: upgrade this worker")
        candidate = _CANDIDATE.validate_python(given)
    except (ValueError, LookupError, TypeError):
        return None
    candidate.alert = upgraded(candidate.alert)
    return candidate if 1 <= candidate.question.votes <= MOST_VOTES else None
