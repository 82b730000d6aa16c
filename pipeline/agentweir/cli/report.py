"""``agentweir report``."""

import sys
from typing import Annotated, Literal

import typer
from typer import Option

from agentweir.base.times import parse_time_or_age
from agentweir.cli.options import ClickHouseOption
from agentweir.reports.build import build_report
from agentweir.reports.exports import as_csv, as_json
from agentweir.reports.page import as_html
from agentweir.settings import load_settings
from agentweir.store import Store
from agentweir.store.frameworks import check_framework

commands = typer.Typer()


@commands.command()
def report(
    framework: Annotated[
        str, Option(metavar="NAME", help="Named as the alert's field is, such as nist_ai_rmf.")
    ],
    since: Annotated[
        str, Option(metavar="AGE|TIME", help="The start: 24h, 30d, or a date or time (UTC).")
    ],
    until: Annotated[str | None, Option(metavar="AGE|TIME", help="The end. Default: now.")] = None,
    output: Annotated[
        Literal["html", "csv", "json"], Option("--format", help="html is one self-contained page.")
    ] = "html",
    current_ids: Annotated[
        bool, Option("--current-ids", help="List entries that have moved under their new ids.")
    ] = False,
    print_rules: Annotated[
        bool, Option("--print-rules", help="Let the HTML page print each control's rules too.")
    ] = False,
    clickhouse: ClickHouseOption = None,
) -> None:
    """Print evidence of monitoring for each control of a framework."""
    check_framework(framework)
    start = parse_time_or_age("--since", since)
    end = None if until is None else parse_time_or_age("--until", until)
    with Store.open(load_settings(clickhouse=clickhouse), write=False) as store:
        evidence = build_report(store, framework, start, end, current_ids=current_ids)
    if output == "html":
        text = as_html(evidence, prints_rules=print_rules)
    else:
        text = as_csv(evidence) if output == "csv" else as_json(evidence)
    sys.stdout.buffer.write(text.encode())
    sys.stdout.flush()
