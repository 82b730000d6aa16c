"""How a record depends on those before it. Kept apart, so that a producer loads no reader."""

from typing import Any

from agentweir.base.jit import JitPattern
from agentweir.events.json_values import as_object, first_text
from agentweir.events.model import Record

RESULT_FILE = "tool-result-file"
"""The type of the line that stands for a file in Claude Code's ``tool-results``."""

_USES_MEMORY = JitPattern(
    r"jsonrpc|[dD]elta|message_?[sS]t|message_end|content_block|tool[_-]?(?:[uU]se|[cC]all|[rR]esult)|call_id"
    r'|call_type|hook_event|resource_?[sSlL]|"trace[".I]|"observations"|"payload"|projectHash'
    r'|"\$(?:set|patch)"|"type": ?"(?:user|gemini|info|error|warning)"'
    r'|"parent(?:I[dD]|_?[aA]gent)|"type": ?"(?:thread\.|turn\.|item\.|session)|"summaryText"'
    r'|"type": ?"message", ?"(?:id|timestamp)"|"toolArgs"|"timestamp": ?\d++, ?"cwd"'
    r'|"agentId"|"type": ?"(?:attachment|api-request-blob)"'
)


def uses_memory(record: Record) -> bool:
    """Whether the record may have to be read by the same reader as those before it."""
    if record.key and not record.stream.startswith("kafka:"):
        return True  # Only the messages of a conversation have keys in a file.
    return record.data[:1] != b"{" or _USES_MEMORY.occurs_in(record.data)


def opened_session(line: dict[str, Any]) -> str:
    """The session that a file's first line names for those after it. Empty for other lines."""
    return (
        codex_session(line)
        or gemini_session(line)
        or codex_exec_session(line)
        or copilot_session(line)
        or pi_or_droid_session(line)
    )


def own_session(record: dict[str, Any]) -> str:
    """The session of a record that names it under a producer's own key, or names its parent's."""
    if info := opencode_export(record):
        return first_text(info, "parentID", "id")
    return copilot_parent(record) or cline_session(record) or first_text(record, "sessionID")


def codex_session(line: dict[str, Any]) -> str:
    """A sub-agent's rollout has its root's session. Older ones name only their parent."""
    if line.get("type") != "session_meta":
        return ""
    meta = as_object(line.get("payload"))
    subagent = as_object(as_object(meta.get("source")).get("subagent"))
    spawn = as_object(subagent.get("thread_spawn"))
    parent = first_text(meta, "parent_thread_id") or first_text(spawn, "parent_thread_id")
    return (first_text(meta, "session_id") or parent) if parent else first_text(meta, "id")


def codex_spawn(attributes: dict[str, Any]) -> tuple[str, str] | None:
    """The new thread and its parent, if Codex's log record tells of a sub-agent's start."""
    if attributes.get("kind") != "spawn":
        return None
    threads = (
        first_text(attributes, "receiver_thread_id"),
        first_text(attributes, "sender_thread_id"),
    )
    return threads if all(threads) else None


def gemini_session(line: dict[str, Any]) -> str:
    return first_text(line, "sessionId") if "projectHash" in line else ""


def codex_exec_session(line: dict[str, Any]) -> str:
    return first_text(line, "thread_id") if line.get("type") == "thread.started" else ""


def copilot_session(line: dict[str, Any]) -> str:
    is_first = line.get("type") == "session.start"
    return first_text(as_object(line.get("data")), "sessionId") if is_first else ""


def copilot_parent(hook: dict[str, Any]) -> str:
    """The session that started the sub-agent whose hook this is. Empty for the main agent."""
    if "cwd" not in hook or not (parent := first_text(hook, "parentAgentId", "parent_agent_id")):
        return ""
    session = first_text(hook, "sessionId", "session_id")
    return parent if session in (parent, first_text(hook, "agentId", "agent_id")) else ""


def pi_or_droid_session(line: dict[str, Any]) -> str:
    is_first = line.get("type") in ("session", "session_start")
    if is_first and ("cwd" in line or "title" in line):
        return first_text(line, "callingSessionId", "id")
    return ""


def cline_session(record: dict[str, Any]) -> str:
    """The root session of a file of Cline's messages. A sub-agent's id begins with its root's."""
    if not ("messages" in record and "updated_at" in record and "agent" in record):
        return ""
    own = first_text(record, "sessionId")
    return own if record["agent"] == "lead" else own.partition("__")[0]


def opencode_export(record: dict[str, Any]) -> dict[str, Any]:
    """What an export says of its session. Empty for any other record."""
    info = as_object(record.get("info")) if "messages" in record else {}
    return info if "projectID" in info or first_text(info, "id").startswith("ses_") else {}
