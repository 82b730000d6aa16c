"""Scanning from within another Python program."""

import logging
import os
import threading
import uuid
from collections.abc import Mapping
from functools import cached_property
from typing import Any, get_args

from agentweir.alerts.model import Alert, Evidence
from agentweir.base.digest_key import user_key
from agentweir.base.errors import AgentweirError
from agentweir.base.text import utf8
from agentweir.detect.scanner import Scanner
from agentweir.enforcement.decision import Decision
from agentweir.enforcement.findings import examine
from agentweir.enforcement.gate import Gate, Occasion
from agentweir.enforcement.session import Session
from agentweir.enforcement.session_log import SessionLog
from agentweir.events.json_values import as_text
from agentweir.events.model import Outcome, Record
from agentweir.repository.loader import load_rules

log = logging.getLogger(__name__)


class Detector:
    """Loads and compiles rules once, then scans records. Threads may share one, and take turns.

    ``rules`` is what ``--rules`` takes. Without it, the shipped rules apply.
    """

    def __init__(
        self, rules: str | os.PathLike[str] | None = None, *, evidence: Evidence = "redacted"
    ) -> None:
        if evidence not in get_args(Evidence):
            raise AgentweirError(f"evidence must be one of {', '.join(get_args(Evidence))}")
        loaded = load_rules(rules)
        self._evidence, self._key = evidence, user_key()
        self._scanner = Scanner(loaded, evidence=evidence, key=self._key, across_events=False)
        self._lock = threading.Lock()

    def scan(self, record: Mapping[str, Any] | str | bytes, *, source: str = "") -> list[Alert]:
        """The hits on one log record, given as a mapping or as JSON. Check each one's ``status``.

        ``source`` says where the record is kept. It identifies an event that has no id, so without
        it such an event is new every time. Raises AgentweirError for a record that cannot be read.
        If a record that has hits is past a cap, or agentweir itself fails on part of it, it logs
        that and returns them.
        """
        if not isinstance(record, bytes):
            record = utf8(as_text(dict(record) if isinstance(record, Mapping) else record))
        with self._lock:
            result = self._scanner.scan(Record(record, source or f"python:{uuid.uuid4().hex}"))
        for fault in result.faults:
            if result.hits or fault.traceback:
                log.warning("%s", f"{source or 'the record'}: {fault}\n{fault.traceback}".strip())
        if result.hits and (result.is_crowded or result.excess_hits):
            log.warning("%s: %s", source or "the record", result.reason)
        if result.outcome is Outcome.BROKEN and not result.hits:
            raise AgentweirError(f"{source or 'the record'} cannot be read: {result.reason}")
        return result.hits

    def session(self, session_id: str = "", *, agent: str = "", user: str = "") -> Session:
        """The conversation with this id, or a new one. The detector remembers it, in memory."""
        labels = {"session_id": session_id or uuid.uuid4().hex, "agent_id": agent, "user_id": user}
        return Session(self._decide, labels)

    @cached_property
    def _gate(self) -> Gate:
        """Has a scanner of its own, since taking facts would slow ``scan``."""
        scanner = Scanner(self._scanner.rules, evidence=self._evidence, key=self._key)
        return Gate(scanner, SessionLog())

    def _decide(self, record: Record, occasion: Occasion) -> Decision:
        with self._lock:
            ruling = self._gate.decide(examine(self._gate.scanner, record, self._key), occasion)
        if ruling.problem and ruling.decision.action == "none":
            raise AgentweirError(f"the {occasion.moment} cannot be judged: {ruling.problem}")
        return ruling.decision
