"""Finds the record behind a stored alert again, in Kafka or in a file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from agentweir.alerts.identity import record_digest
from agentweir.alerts.model import Alert
from agentweir.base import logs
from agentweir.base.errors import AgentweirError
from agentweir.events.files import read_records
from agentweir.events.model import Record
from agentweir.kafka import history
from agentweir.settings import Settings


def source_record(alert: Alert, settings: Settings, file: Path | None = None) -> Record:
    """The alert's record, from where the alert says it lies, or from ``file`` if it has moved."""
    if file:
        return _from_file(alert, file, settings)
    if place := history.Place.named(alert.source):
        logs.silence_libraries()
        [(_, record)] = history.read_places(settings, [place])
        if record is None:
            raise AgentweirError(f"the record has expired: Kafka no longer has {alert.source}")
        if record.fault:
            raise AgentweirError(f"{record.source}: {record.fault}")
        return record
    path = _file_of(alert.source)
    if not path.is_absolute():
        raise AgentweirError(f"{alert.source} cannot be read again: name a copy with --file")
    if not path.is_file():
        raise AgentweirError(f"the record has expired: {path} is gone. Name a copy with --file")
    return _from_file(alert, path, settings)


def find_records(
    wanted: Iterable[tuple[str, str]], settings: Settings
) -> Iterator[tuple[tuple[str, str], Record | AgentweirError]]:
    """Each pair of a source and a digest, with its record or why that is missing.

    Each file is read once, and so is Kafka.
    """
    logs_of: defaultdict[Path | None, list[tuple[str, str]]] = defaultdict(list)
    for source, digest in wanted:
        logs_of[None if history.Place.named(source) else _file_of(source)].append((source, digest))
    for path, keys in logs_of.items():
        missing = defaultdict(list)
        for key in keys:
            missing[key[1]].append(key)
        problem = AgentweirError(f"expired or changed in {path or 'Kafka'}")
        try:
            for record in _records_in(path, [source for source, _ in keys], settings):
                yield from ((key, record) for key in missing.pop(record_digest(record.data), ()))
                if not missing:
                    break
        except AgentweirError as error:
            problem = error
        yield from ((key, problem) for same in missing.values() for key in same)


def _records_in(path: Path | None, sources: list[str], settings: Settings) -> Iterator[Record]:
    if path is None:
        logs.silence_libraries()
        places = sorted({*filter(None, map(history.Place.named, sources))})
        yield from (record for _, record in history.read_places(settings, places) if record)
    elif path.is_absolute() and path.is_file():
        yield from read_records([path], settings.max_record_bytes)
    else:
        raise AgentweirError(f"{path} is gone")


def _file_of(source: str) -> Path:
    return Path(re.sub(r":\d+(#\d+)?$", "", source))


def _from_file(alert: Alert, path: Path, settings: Settings) -> Record:
    """Searches by digest and not by line, so that a trimmed or joined file still serves."""
    for record in read_records([path], settings.max_record_bytes):
        if record.fault and not record.data:
            raise AgentweirError(f"{record.source}: {record.fault}")
        if record_digest(record.data) == alert.record_digest:
            return record
    raise AgentweirError(f"the record has changed or been removed: none in {path} has its digest")
