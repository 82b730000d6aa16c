"""Prints for people. Log text is hostile, so it is never markup and never a terminal escape."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import orjson

from agentweir.base.text import visible
from agentweir.cli.options import Format

# Rich is slow to import, and many commands print no table.
if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

_SEVERITY_STYLES = {"critical": "bold red", "high": "red", "medium": "yellow", "low": "cyan"}
_WIDTH_IN_A_PIPE = 200


def say(message: str) -> None:
    """One line on standard error, which leaves standard output to the results."""
    print(visible(message), file=sys.stderr, flush=True)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header in headers:
        table.add_column(Text(visible(header)), overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    console().print(table)


def print_rows(rows: Sequence[Mapping[str, object]], output: Format = "table") -> None:
    """One JSON object a line, or a table without the columns that are empty throughout."""
    if output == "json":
        print_json(rows)
    elif rows:
        headers = [key for key in rows[0] if any(row[key] != "" for row in rows)]
        print_table(headers, ([row[key] for key in headers] for row in rows))


def print_json(rows: Iterable[object]) -> None:
    sys.stdout.buffer.writelines(
        orjson.dumps(row, option=orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE) for row in rows
    )
    sys.stdout.flush()


def console() -> Console:
    from rich.console import Console

    return Console(width=None if sys.stdout.isatty() else _WIDTH_IN_A_PIPE, highlight=False)


def severity_style(severity: str) -> str:
    return _SEVERITY_STYLES.get(severity, "")


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def _cell(value: object) -> Text:
    from rich.text import Text

    if isinstance(value, list | tuple):
        value = ", ".join(map(str, value))
    text = "" if value is None else str(value)
    return Text(visible(text), style=severity_style(text))
