"""Scanning from within another Python program."""

import logging
import os
import threading
import uuid
from collections.abc import Mapping
from typing import Any, get_args

from agentweir.alerts.model import Alert, Evidence
from agentweir.base.digest_key import user_key
from agentweir.base.errors import AgentweirError
from agentweir.base.text import utf8
from agentweir.detect.scanner import Scanner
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
        self._scanner = Scanner(loaded, evidence=evidence, key=user_key(), across_events=False)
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
