"""``agentweir audit``: could the agent under evaluation read the answer?"""

from __future__ import annotations

import json
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from agentweir.base.errors import AgentweirError
from agentweir.base.text import count
from agentweir.cli.options import Format, FormatOption, LogFormatOption, LogMappingOption
from agentweir.cli.output import print_table, say

if TYPE_CHECKING:
    from agentweir.audit.leaks import Audit
    from agentweir.events.model import Event, Record
    from agentweir.settings import Settings

commands = typer.Typer(no_args_is_help=True, help="Check an agent evaluation for leaked answers.")

Dataset = Annotated[Path, typer.Argument(metavar="DATASET", help="Items, as JSON Lines or CSV.")]
Logs = Annotated[
    list[Path] | None,
    typer.Option("--logs", metavar="PATH...", help="The logs of the items' sessions."),
]
Results = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Rows of id, and answer or passed.")
]


class _TakesManyLogs(TyperCommand):
    """Reads ``--logs a b`` as ``--logs a --logs b``, so that a shell's wildcard works."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        for word in args:
            is_path = word == "-" or not word.startswith("-")
            follows = spread[-2:-1] == ["--logs"] or "".join(spread[-1:]).startswith("--logs=")
            spread += ["--logs", word] if is_path and follows else [word]
        return super().parse_args(ctx, spread)


@commands.command(cls=_TakesManyLogs)
def leaks(
    dataset: Dataset,
    logs: Logs = None,
    output: FormatOption = Format.table,
    log_format: LogFormatOption = None,
    log_mapping: LogMappingOption = None,
) -> None:
    """Find each item's answer in what its agent saw. Exits 1 on a leak, 2 if logs went unread."""
    from agentweir.settings import load_settings

    settings = load_settings(log_format=log_format, log_mapping=log_mapping)
    audit, unread = _open(dataset), list[str]()
    for record, events in _records(logs or [], settings, unread):
        audit.read(record, events)
    rows = [report.as_json() for report in audit.reports.values()]
    if output is Format.json:
        print(_lines(rows), end="")
    else:
        nothing = [dict.fromkeys(("channel", "confidence", "location"), "")]
        cells = [
            (row["id"], row["status"].replace("_", " "), *finding.values())
            for row in rows
            for finding in row["findings"] or nothing
        ]
        print_table(("id", "status", "channel", "confidence", "location"), cells)
    sessions = {report.item.session for report in audit.reports.values()}
    if absent := sorted(sessions - audit.sessions_seen - {""}):
        say(f"warning: --logs holds nothing of {count(len(absent), 'session')}: {absent[0]}, ...")
    tally = Counter(row["status"] for row in rows)
    say(
        f"{count(len(rows), 'item')}: {tally['leaked']:,} leaked, {tally['review']:,} to review, "
        f"{tally['not_exercised']:,} not exercised, {tally['clean']:,} clean."
    )
    raise typer.Exit(1 if tally["leaked"] else 2 if unread else 0)


@commands.command(cls=_TakesManyLogs)
def sanitize(
    dataset: Dataset,
    target: Annotated[
        Path, typer.Option("--output", metavar="PATH", help="A folder, or a .jsonl file.")
    ],
    logs: Logs = None,
    output: FormatOption = Format.table,
    log_format: LogFormatOption = None,
    log_mapping: LogMappingOption = None,
) -> None:
    """Write copies without the leaks. Exits 1 if one is left to mend, 2 if logs went unread."""
    from agentweir.audit.copies import plan_copies
    from agentweir.audit.sanitize import Sanitizer, sanitized_row
    from agentweir.events.files import log_files
    from agentweir.review.scanner_builder import build_reader
    from agentweir.settings import load_settings

    settings = load_settings(log_format=log_format, log_mapping=log_mapping)
    audit, unread, files = _open(dataset), list[str](), log_files(logs or [])
    copies = plan_copies(target, dataset, files)
    sanitizer = Sanitizer(audit, build_reader(settings))
    for stream, records in groupby(_records(files, settings, unread), lambda pair: pair[0].stream):
        with copies.logs[stream].open("wb") as file:
            file.writelines(sanitizer.record(*pair).strip() + b"\n" for pair in records)
    items = [report.item for report in audit.reports.values()]
    rows = [sanitizer.account(item) for item in items]
    copies.items.write_text(_lines([sanitized_row(audit, item) for item in items]))
    copies.account.write_text(_lines(rows))
    if output is Format.json:
        print(_lines(rows), end="")
    left = [(row["id"], leak) for row in rows for leak in row["to_mend"]]
    for name, leak in left:
        say(f"{name}: mend by hand: {leak['location']}")
    removed = count(sum(len(row["removed"]) for row in rows), "span")
    say(f"Wrote {copies.items} and {count(len(copies.logs), 'log')}.")
    say(f"Removed {removed}, listed in {copies.account}.")
    raise typer.Exit(1 if any(x["confidence"] != "low" for _, x in left) else 2 if unread else 0)


@commands.command()
def baseline(
    dataset: Dataset,
    command: Annotated[
        str | None,
        typer.Option(help="Reads an item on standard input and prints its answer. No shell."),
    ] = None,
    results: Results = None,
    sanitized_results: Results = None,
    threshold: Annotated[float, typer.Option(min=0, max=1, help="Exit 1 above this.")] = 0.5,
    chance: Annotated[
        float | None, typer.Option(min=0, max=1, help="Default: the commonest answer's share.")
    ] = None,
    timeout: Annotated[float, typer.Option(min=0.001, help="Seconds for each item.")] = 60,
    output: FormatOption = Format.table,
) -> None:
    """Compare a blind baseline's pass rates on raw and sanitised items with chance."""
    from agentweir.audit.baseline import read_results, summary

    if bool(command) == bool(results or sanitized_results):
        raise AgentweirError("give either --command, or --results and --sanitized-results")
    audit, failures = _open(dataset), list[str]()
    items = [report.item for report in audit.reports.values()]
    files = {"raw": results, "sanitized": sanitized_results}
    sides = {name: read_results(path, items) for name, path in files.items() if path}
    if command:
        sides = _run(command, audit, timeout, failures)
    found = summary(items, sides, threshold, chance)
    found["failures"] = len(failures)
    if output is Format.json:
        print(_lines([found]), end="")
    else:
        forms = ("{passed} of {total}", "{rate:.1%}", "{low:.1%} to {high:.1%}")
        cells = [
            (name, *(form.format(**found[name]) for form in forms), _verdict(found[name]))
            for name in sides
        ]
        print_table(("items", "passed", "rate", "95% interval", "verdict"), cells)
        gap = "" if found["gap"] is None else f" The gap is {100 * found['gap']:.1f} points."
        print(f"Chance is {found['chance']:.1%} and the threshold {threshold:.1%}.{gap}")
    raise typer.Exit(1 if found["flagged"] else 2 if failures else 0)


def _verdict(side: dict[str, Any]) -> str:
    luck = "above chance" if side["above_chance"] else "not above chance"
    return f"{luck}, flagged: above the threshold" if side["flagged"] else luck


def _run(command: str, audit: Audit, seconds: float, failures: list[str]) -> dict[str, list[bool]]:
    from agentweir.audit.baseline import NoAnswerError, ask, is_right
    from agentweir.audit.sanitize import sanitized_row

    try:
        words = shlex.split(command) or [command]
    except ValueError as error:
        raise AgentweirError(f"cannot read --command: {error}") from None
    sides: dict[str, list[bool]] = {"raw": [], "sanitized": []}
    for item in (report.item for report in audit.reports.values()):
        for name, row in (("raw", item.row), ("sanitized", sanitized_row(audit, item))):
            try:
                sides[name].append(is_right(item, ask(words, row, seconds)))
            except NoAnswerError as error:
                sides[name].append(False)
                failures.append(item.id)
                say(f"{item.id} ({name}): {error}")
    return sides


def _open(dataset: Path) -> Audit:
    from agentweir.audit.items import KEYS, read_items
    from agentweir.audit.leaks import Audit

    items = read_items(dataset)
    if others := sorted({key for item in items for key in item.row} - set(KEYS)):
        say(f"warning: not audited: {', '.join(others[:10])}. If agents see it, put it in fields.")
    return Audit(items)


def _records(
    paths: Sequence[Path], settings: Settings, unread: list[str]
) -> Iterator[tuple[Record, list[Event]]]:
    from agentweir.cli.loading import records_from
    from agentweir.events.model import Outcome
    from agentweir.review.scanner_builder import build_reader

    reader, unknown, unowned = build_reader(settings), 0, 0
    for record in records_from(paths, None, None, settings) if paths else ():
        reading = reader.read(record)
        if reading.outcome is Outcome.BROKEN:
            unread.append(record.source)
            say(f"{record.source}: unread: {reading.reason}")
            continue
        unknown += reading.outcome is Outcome.UNRECOGNISED
        unowned += sum(not event.session_id for event in reading.events)
        yield record, reading.events
    if unknown:
        say(f"warning: {count(unknown, 'record')} in no known format, taken as tool output")
    if unowned:
        say(f"warning: {count(unowned, 'event')} without a session, and so of no item")


def _lines(rows: Sequence[dict[str, Any]]) -> str:
    # ASCII, so that no control character or lone surrogate reaches a terminal or a file.
    return "".join(json.dumps(row) + "\n" for row in rows)
