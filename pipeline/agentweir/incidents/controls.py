"""What responders have told the guards to do about sessions."""

from typing import NamedTuple


class CallPass(NamedTuple):
    """Lets one denied call through, once."""

    id: str
    session_id: str
    call_key: str
    """The guard's digest of the call's tool and arguments."""


class SessionControls(NamedTuple):
    """Those that are in force."""

    quarantined: frozenset[str] = frozenset()
    """The ids of sessions."""
    passes: frozenset[CallPass] = frozenset()
