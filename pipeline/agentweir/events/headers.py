"""The headers, of Kafka or of HTTP, that label a record."""

import re

_LABELS = {
    **dict.fromkeys(("sessionid", "mcpsessionid", "conversationid"), "session_id"),
    "agentid": "agent_id",
    "userid": "user_id",
    "timestamp": "time",
}
_DECORATION = re.compile(r"^x-|[-_.]")


def label_of_header(name: str) -> str:
    """The field of a reader's ``Context`` that a header sets. Empty for any other header."""
    return _LABELS.get(_DECORATION.sub("", name.lower()), "")
