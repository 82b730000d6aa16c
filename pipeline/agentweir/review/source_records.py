"""Finds the record behind a stored alert again, in Kafka or in a file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from agentweir.alerts.identity import key_of_record, record_digest
from agentweir.alerts.model import Alert
from agentweir.base import logs
from agentweir.base.digest_key import Keyring
from agentweir.base.errors import AgentweirError
from agentweir.detect.labels import is_at
from agentweir.detect.resolution import ANOTHER_KEY
from agentweir.events.files import read_records
from agentweir.events.model import Event, Record, has_no_log
from agentweir.events.speakers import speaker_of
from agentweir.incidents.story import StoryStep
from agentweir.kafka import history
from agentweir.scanning.keys import keys_for_reading
from agentweir.settings import Settings

_NO_LOG = "`agentweir guard --local` keeps no log, so there is only what the store has"


def events_of_step(events: Iterable[Event], step: StoryStep) -> list[Event]:
    """Those of a record's events that a step stands for. One prompt can have several speakers."""
    at_path = [event for event in events if is_at(event, step.text_path)]
    return [event for event in at_path if speaker_of(event) == step.speaker] or at_path


def keys_of(source: str, settings: Settings) -> Keyring:
    """The keys with which the digest of the record at ``source`` may have been made."""
    return keys_for_reading(settings, from_kafka=bool(history.Place.named(source)))


def source_record(
    alert: Alert, settings: Settings, keys: Keyring, file: Path | None = None
) -> Record:
    """The alert's record, from where the alert says it lies, or from ``file`` if it has moved."""
    if file:
        return _from_file(alert, file, settings, keys)
    if has_no_log(alert.source):
        raise AgentweirError(f"{alert.source} cannot be read again: {_NO_LOG}")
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
    return _from_file(alert, path, settings, keys)


def find_records(
    wanted: Iterable[tuple[str, str]], settings: Settings
) -> Iterator[tuple[tuple[str, str], Record | AgentweirError]]:
    """Each pair of a source and a digest, with its record or why that is missing.

    Each file is read once, and so is Kafka.
    """
    logs_of: defaultdict[Path | None, list[tuple[str, str]]] = defaultdict(list)
    for source, digest in wanted:
        if has_no_log(source):
            yield (source, digest), AgentweirError(_NO_LOG)
        else:
            path = None if history.Place.named(source) else _file_of(source)
            logs_of[path].append((source, digest))
    for path, pairs in logs_of.items():
        missing = defaultdict(list)
        for pair in pairs:
            missing[pair[1]].append(pair)
        problem = AgentweirError(f"expired or changed in {path or 'Kafka'}. {ANOTHER_KEY}")
        try:
            keys = [*keys_of(pairs[0][0], settings)]
            for record in _records_in(path, [source for source, _ in pairs], settings):
                for digest in (record_digest(record.data, key) for key in keys):
                    yield from ((pair, record) for pair in missing.pop(digest, ()))
                if not missing:
                    break
        except AgentweirError as error:
            problem = error
        yield from ((pair, problem) for same in missing.values() for pair in same)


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


def _from_file(alert: Alert, path: Path, settings: Settings, keys: Keyring) -> Record:
    """Searches by digest and not by line, so that a trimmed or joined file still serves."""
    for record in read_records([path], settings.max_record_bytes):
        if record.fault and not record.data:
            raise AgentweirError(f"{record.source}: {record.fault}")
        if key_of_record(record.data, alert.record_digest, keys):
            return record
    raise AgentweirError(
        f"the record has changed or been removed: none in {path} has its digest. {ANOTHER_KEY}"
    )
