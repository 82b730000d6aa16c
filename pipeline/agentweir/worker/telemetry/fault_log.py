"""Logs the faults of detection's stages."""

import logging
from collections.abc import Iterable

from agentweir.base.errors import DEBUG_HINT
from agentweir.detect.faults import Fault

log = logging.getLogger(__name__)


def log_faults(source: str, faults: Iterable[Fault]) -> None:
    for fault in faults:
        fields = {"source": source, "stage": fault.stage}
        log.error("%s: %s. %s", source, fault, fault.traceback or DEBUG_HINT, extra=fields)
