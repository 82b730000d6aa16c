"""Events whose alerts are known in advance, worked out with none of the pipeline's code."""

import json
import random
from hashlib import sha256
from pathlib import Path

from ops.rig import Message

RULES = Path(__file__).with_name("rules")

_PHRASES = {"CHAOS-1": "red canary", "CHAOS-2": "blue canary"}
_TEXTS = {"all quiet": 70, "red canary": 15, "blue canary": 10, "red canary, blue canary": 5}
_REPEATED = 0.05
_WITHOUT_ID = 0.2


def generate(count: int) -> list[Message]:
    chance = random.Random(0)
    messages: list[Message] = []
    for number in range(count):
        if messages and chance.random() < _REPEATED:
            # Half follow closely, to share a batch; the others come after a fault or two.
            messages.append(chance.choice(messages[-20:] if number % 2 else messages))
            continue
        [text] = chance.choices(list(_TEXTS), list(_TEXTS.values()))
        session = f"session-{chance.randrange(1000)}"
        event = {"type": "llm_input", "session_id": session, "content": f"{number}: {text}"}
        if chance.random() >= _WITHOUT_ID:
            event["id"] = f"event-{number}"
        messages.append(Message(session.encode(), json.dumps(event).encode()))
    return messages


def identity_of(value: bytes, source: str) -> bytes:
    """An event with an id is one however often it is sent; one without is new at each offset."""
    event = json.loads(value)
    own = ["id", event["id"]] if "id" in event else ["source", source, ""]
    parts = [event["session_id"], "", event["type"], *own, event["content"]]
    return sha256(b"\xff".join(part.encode() for part in parts)).digest()


def alert_ids(value: bytes, source: str) -> list[tuple[str, str]]:
    """The rule and id of each alert."""
    event, identity = json.loads(value), identity_of(value, source)
    return [
        (rule, sha256(identity + rule.encode()).hexdigest()[:32])
        for rule, phrase in _PHRASES.items()
        if phrase in event["content"]
    ]
