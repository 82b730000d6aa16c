"""The record that a tap or a guard writes in place of messages that it could not record."""

from agentweir.base.text import count
from agentweir.events.context import Context, LogFormat, Object
from agentweir.events.json_values import as_object, first_text
from agentweir.events.model import Event

_LONGEST_LABEL = 40


def _recognises(record: Object) -> bool:
    is_counted = "lost" in record and type(as_object(record["lost"]).get("messages")) is int
    return is_counted and "direction" in record and record.get("message", "") is None


def _read(record: Object, context: Context) -> list[Event]:
    lost = as_object(record.get("lost"))
    if type(messages := lost.get("messages")) is int:
        labels = {
            "cause": first_text(lost, "cause"),
            "host": first_text(lost, "host"),
            "server": context.server,
            "agent": context.agent_id,
            "session": context.session_id,
        }
        known = (f"{name} {text[:_LONGEST_LABEL]!r}" for name, text in labels.items() if text)
        loser = "guard" if record.get("direction") == "to_guard" else "tap"
        context.missing.append(f"a {loser} lost {count(messages, 'message')} ({', '.join(known)})")
    return []


FORMAT = LogFormat("tap_loss", _recognises, _read)
