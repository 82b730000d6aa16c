"""The worker's log: one line an entry, with no library able to flood it."""

import json
import logging
import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime

_LIBRARIES = ("aiokafka", "asyncio")
_LIBRARY_REPEAT_SECONDS = 30
_NOT_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class _TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.created))
        return f"{stamp} {record.levelname} {super().format(record)}"


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        stamp = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        entry = {
            "time": stamp.replace("+00:00", "Z"),
            "level": record.levelname.lower(),
            "message": super().format(record),
            "logger": record.name,
            "pid": record.process,
        }
        fields = {name: value for name, value in vars(record).items() if name not in _NOT_FIELDS}
        return json.dumps(entry | fields, default=str)


class _LineHandler(logging.Handler):
    def __init__(self, write_line: Callable[[str], None]) -> None:
        super().__init__()
        self._write_line = write_line
        self._quiet_until: dict[tuple[str, int], float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        if not record.name.startswith("agentweir"):
            # During an outage aiokafka repeats itself ten times a second.
            origin = (record.pathname, record.lineno)
            if record.created < self._quiet_until.get(origin, 0):
                return
            self._quiet_until[origin] = record.created + _LIBRARY_REPEAT_SECONDS
        try:
            self._write_line(self.format(record))
        except OSError:
            self.handleError(record)


def silence_libraries() -> None:
    """Turns off the libraries' logs, for commands that report each failure themselves."""
    for library in _LIBRARIES:
        logging.getLogger(library).setLevel(logging.CRITICAL)


def log_to(write_line: Callable[[str], None], *, as_json: bool | None) -> None:
    """Sends the log to ``write_line``, one line an entry.

    ``write_line`` must make control characters visible: entries can quote log text. With
    ``as_json`` None, entries are JSON unless standard error is a terminal.
    """
    if as_json is None:
        as_json = not sys.stderr.isatty()
    handler = _LineHandler(write_line)
    handler.setFormatter(_JsonFormatter() if as_json else _TextFormatter())
    logging.basicConfig(handlers=[handler], level=logging.ERROR, force=True)
    for library in _LIBRARIES:
        logging.getLogger(library).setLevel(logging.ERROR)
    logging.getLogger("agentweir").setLevel(logging.INFO)
