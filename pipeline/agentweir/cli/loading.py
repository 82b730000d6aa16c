"""Opens rules and logs for a command, and shows slow steps as they go."""

from __future__ import annotations

import gc
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path

from agentweir.base.errors import AgentweirError
from agentweir.base.progress import Progress, silent
from agentweir.base.times import parse_time_or_age
from agentweir.cli.output import say
from agentweir.detect.scanner import Scanner
from agentweir.events.files import log_files, read_records
from agentweir.events.model import Event, Outcome, Record
from agentweir.events.reader import RecordReader
from agentweir.repository.git_remote import Access
from agentweir.repository.loader import load_rules, locate
from agentweir.rules.model import RuleSet
from agentweir.settings import Settings
from agentweir.worker.reload.origins import remote_with_access

_WORTH_SHOWING = 100


@contextmanager
def progress_display() -> Iterator[Progress]:
    """A bar on a terminal. Elsewhere, one line for each slow step."""
    if not sys.stderr.isatty():
        seen = set()

        def announce(step: str, done: int, total: int) -> None:
            if step not in seen and not 0 < total < _WORTH_SHOWING:
                seen.add(step)
                say(f"{step}...")

        yield announce
        return
    from rich import progress
    from rich.console import Console

    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
    with progress.Progress(
        *columns,
        progress.TaskProgressColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task("", visible=False)
        yield lambda step, done, total: bar.update(
            task, description=step, completed=done, total=total or None, visible=True
        )


def reading_progress(
    prints_as_it_goes: bool = False,
) -> AbstractContextManager[Progress]:
    """A bar, unless there is no terminal or results would be printed through it."""
    if sys.stderr.isatty() and not (prints_as_it_goes and sys.stdout.isatty()):
        return progress_display()
    return nullcontext(silent)


def rules_location(settings: Settings) -> str | None:
    return settings.rules.get_secret_value() if settings.rules else None


def git_access(settings: Settings) -> Access:
    return partial(remote_with_access, settings=settings)


def rules_folder(settings: Settings) -> Path:
    return locate(rules_location(settings), git_access(settings))[0]


def open_rules(settings: Settings) -> RuleSet:
    with progress_display() as progress:
        rules = load_rules(rules_location(settings), progress, git_access(settings))
    for warning in rules.warnings:
        say(f"warning: {warning}")
    return rules


def open_reader(settings: Settings) -> RecordReader:
    return RecordReader(
        settings.log_format, settings.log_mapping, settings.max_record_bytes, settings.max_depth
    )


def open_scanner(settings: Settings) -> Scanner:
    reader = open_reader(settings)
    rules = open_rules(settings)
    stuck = [rule for rule in rules.rules if rule.state == "cannot_run"]
    if stuck:
        others = f" and {len(stuck) - 1} more" if len(stuck) > 1 else ""
        say(
            f"warning: {stuck[0].id} ({stuck[0].reason}){others} cannot run: "
            "see `agentweir rules list --state cannot_run`"
        )
    with progress_display() as progress:
        scanner = Scanner(rules, progress, reader=reader, evidence=settings.evidence)
    # The rules are most of the heap and last as long as the command, so collections may skip them.
    gc.freeze()
    return scanner


def records_from(
    paths: Sequence[Path], since: str | None, until: str | None, settings: Settings
) -> Iterator[Record]:
    """The records of files, or of a time range of the topics. A wrong argument fails at once."""
    if bool(paths) == bool(since) or (until and not since):
        raise AgentweirError("give either log files, or --since to read from Kafka")
    if since:
        from agentweir.base import logs
        from agentweir.kafka import history

        logs.silence_libraries()
        end = parse_time_or_age("--until", until) if until else None
        return history.read_range(settings, parse_time_or_age("--since", since), end)
    files = log_files(paths)

    def read() -> Iterator[Record]:
        with reading_progress() as progress:
            yield from read_records(files, settings.max_record_bytes, progress)

    return read()


def read_events(paths: Sequence[Path], settings: Settings) -> Iterator[tuple[Record, Event]]:
    """The events of log files. Each record that cannot be read is reported."""
    reader = open_reader(settings)
    for record in records_from(paths, None, None, settings):
        reading = reader.read(record)
        if reading.outcome is Outcome.BROKEN:
            say(f"{record.source}: broken: {reading.reason}")
        for event in reading.events:
            yield record, event


def events_named(name: str, settings: Settings) -> list[tuple[str, Event]]:
    """The events, with their sources, of a record given as JSON, of a file, or of FILE:LINE."""
    if name.lstrip().startswith(("{", "[")):
        reading = open_reader(settings).read(Record(os.fsencode(name), "the argument"))
        events = [("the argument", event) for event in reading.events]
        cause = reading.reason
    else:
        path, _, line = name.rpartition(":")
        if not re.fullmatch(r"\d+(#\d+)?", line) or Path(name).exists():
            path, line = name, ""
        # From the top, since earlier records name the tools of later ones.
        found = ((record.source, event) for record, event in read_events([Path(path)], settings))
        events = [pair for pair in found if not line or pair[0].endswith(f":{line}")]
        cause = ""
    if not events:
        raise AgentweirError(f"there is no event in {name[:80]}: {cause or 'it holds no text'}")
    return events
