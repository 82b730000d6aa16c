"""``agentweir audit``: could the agent under evaluation read the answer?"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from agentweir.audit.baseline import read_results, run_baseline, summary
from agentweir.audit.copies import plan_copies, write_copies
from agentweir.audit.items import read_items, unaudited_keys
from agentweir.audit.leaks import Audit
from agentweir.audit.logs import SessionLogs
from agentweir.audit.tables import as_json_lines
from agentweir.base.errors import AgentweirError
from agentweir.base.text import count
from agentweir.cli.loading import records_from
from agentweir.cli.options import FormatOption, LogFormatOption, LogMappingOption
from agentweir.cli.output import print_table, say
from agentweir.events.files import log_files
from agentweir.scanning.builder import build_reader
from agentweir.settings import Settings, load_settings

commands = typer.Typer(
    name="audit", no_args_is_help=True, help="Check an agent evaluation for leaked answers."
)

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
    output: FormatOption = "table",
    log_format: LogFormatOption = None,
    log_mapping: LogMappingOption = None,
) -> None:
    """Find each item's answer in what its agent saw. Exits 1 on a leak, 2 if logs went unread."""
    settings = load_settings(log_format=log_format, log_mapping=log_mapping)
    audit, session_logs = _open_dataset(dataset), _open_logs(logs or [], settings)
    for record, events in session_logs:
        audit.read(record, events)
    rows = [report.as_json() for report in audit.reports.values()]
    if output == "json":
        print(as_json_lines(rows), end="")
    else:
        nothing = [dict.fromkeys(("channel", "confidence", "location"), "")]
        cells = [
            (row["id"], row["status"].replace("_", " "), *finding.values())
            for row in rows
            for finding in row["findings"] or nothing
        ]
        print_table(("id", "status", "channel", "confidence", "location"), cells)
    if absent := audit.sessions_without_logs():
        say(f"warning: --logs holds nothing of {count(len(absent), 'session')}: {absent[0]}, ...")
    tally = Counter(row["status"] for row in rows)
    say(
        f"{count(len(rows), 'item')}: {tally['leaked']:,} leaked, {tally['review']:,} to review, "
        f"{tally['not_exercised']:,} not exercised, {tally['clean']:,} clean."
    )
    raise typer.Exit(1 if tally["leaked"] else 2 if session_logs.unread else 0)


@commands.command(cls=_TakesManyLogs)
def sanitize(
    dataset: Dataset,
    target: Annotated[
        Path, typer.Option("--output", metavar="PATH", help="A folder, or a .jsonl file.")
    ],
    logs: Logs = None,
    output: FormatOption = "table",
    log_format: LogFormatOption = None,
    log_mapping: LogMappingOption = None,
) -> None:
    """Write copies without the leaks. Exits 1 if one is left to mend, 2 if logs went unread."""
    settings = load_settings(log_format=log_format, log_mapping=log_mapping)
    audit, files = _open_dataset(dataset), log_files(logs or [])
    copies = plan_copies(target, dataset, files)
    session_logs = _open_logs(files, settings)
    removals = write_copies(audit, session_logs, copies, build_reader(settings))
    if output == "json":
        print(as_json_lines(removals.rows), end="")
    for name, leak in removals.to_mend:
        say(f"{name}: mend by hand: {leak['location']}")
    say(f"Wrote {copies.items} and {count(len(copies.logs), 'log')}.")
    say(f"Removed {count(removals.removed, 'span')}, listed in {copies.removals}.")
    raise typer.Exit(1 if removals.still_leaks else 2 if session_logs.unread else 0)


@commands.command(short_help="Compare a blind baseline's pass rates with chance.")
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
    output: FormatOption = "table",
) -> None:
    """Compare a blind baseline's pass rates on raw and sanitised items with chance."""
    if bool(command) == bool(results or sanitized_results):
        raise AgentweirError("give either --command, or --results and --sanitized-results")
    audit = _open_dataset(dataset)
    if command:
        scored = run_baseline(command, audit, timeout, say)
    else:
        scored = read_results({"raw": results, "sanitized": sanitized_results}, audit.items)
    found = summary(audit.items, scored, threshold, chance)
    if output == "json":
        print(as_json_lines([found]), end="")
    else:
        forms = ("{passed} of {total}", "{rate:.1%}", "{low:.1%} to {high:.1%}")
        cells = [
            (name, *(form.format(**found[name]) for form in forms), _verdict(found[name]))
            for name in scored.passes
        ]
        print_table(("items", "passed", "rate", "95% interval", "verdict"), cells)
        gap = "" if found["gap"] is None else f" The gap is {100 * found['gap']:.1f} points."
        print(f"Chance is {found['chance']:.1%} and the threshold {threshold:.1%}.{gap}")
    raise typer.Exit(1 if found["flagged"] else 2 if scored.failures else 0)


def _verdict(side: dict[str, Any]) -> str:
    luck = "above chance" if side["above_chance"] else "not above chance"
    return f"{luck}, flagged: above the threshold" if side["flagged"] else luck


def _open_dataset(dataset: Path) -> Audit:
    items = read_items(dataset)
    if others := unaudited_keys(items):
        say(f"warning: not audited: {', '.join(others[:10])}. If agents see it, put it in fields.")
    return Audit(items)


def _open_logs(paths: Sequence[Path], settings: Settings) -> SessionLogs:
    reader = build_reader(settings)
    return SessionLogs(records_from(paths, None, None, settings) if paths else (), reader, say)
