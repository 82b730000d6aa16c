"""``agentweir alerts`` and ``agentweir query``."""

import sys
from typing import Annotated

import typer
from typer import Argument, Option

from agentweir.alerts.model import Status
from agentweir.base.errors import AgentweirError
from agentweir.base.text import count
from agentweir.base.times import parse_time_or_age
from agentweir.cli.alert_table import print_alerts
from agentweir.cli.options import ClickHouseOption, FormatOption
from agentweir.cli.output import print_table, say
from agentweir.rules.model import Severity
from agentweir.settings import load_settings
from agentweir.store import AlertFilter, Store
from agentweir.store.alerts import list_alerts
from agentweir.store.row_values import as_cells, as_json_line

commands = typer.Typer()

_MAX_TABLE_ROWS = 1000


@commands.command()
def alerts(
    since: Annotated[
        str | None,
        Option(metavar="AGE|TIME", help="Detected since: 30m, 24h, 7d, or a date or time (UTC)."),
    ] = None,
    rule: Annotated[str | None, Option(metavar="ID", help="Only this rule.")] = None,
    severity: Annotated[Severity | None, Option(help="This severity or a higher one.")] = None,
    session: Annotated[str | None, Option(metavar="ID", help="Only this session.")] = None,
    agent: Annotated[str | None, Option(metavar="ID", help="Only this agent.")] = None,
    user: Annotated[str | None, Option(metavar="ID", help="Only this end user.")] = None,
    server: Annotated[str | None, Option(metavar="NAME", help="Only this MCP server.")] = None,
    status: Annotated[Status, Option(help="Which kind of hit to list.")] = "alert",
    limit: Annotated[int, Option(min=1, max=1_000_000, metavar="N", help="At most N.")] = 50,
    output: FormatOption = "table",
    clickhouse: ClickHouseOption = None,
) -> None:
    """List the latest stored alerts, oldest first."""
    wanted = AlertFilter(
        status=status,
        since=None if since is None else parse_time_or_age("--since", since),
        rule_id=rule,
        min_severity=severity,
        session_id=session,
        agent_id=agent,
        user_id=user,
        server=server,
    )
    with Store.open(load_settings(clickhouse=clickhouse), write=False) as store:
        found, total, undecided = list_alerts(store.reader(), wanted, limit)

    if output == "json":
        sys.stdout.buffer.writelines(alert.to_json() + b"\n" for alert in found)
    else:
        print_alerts(found)
    sys.stdout.flush()
    if not found:
        say("No stored alert matches.")
    if total > len(found):
        say(f"Showing the latest {len(found):,} of {total:,}. --limit shows more.")
    if undecided and status != "undecided":
        say(f"{count(undecided, 'check')} ended undecided: see --status undecided.")


@commands.command()
def query(
    sql: Annotated[str, Argument(metavar="SQL", help="One statement; - is standard input.")],
    output: FormatOption = "table",
    clickhouse: ClickHouseOption = None,
) -> None:
    """Run read-only SQL on the store.

    Start from the views alerts, rules, rule_mappings and framework_entries. DESCRIBE alerts lists
    the columns.
    """
    statement = sys.stdin.read() if sql == "-" else sql
    if not statement.strip():
        raise AgentweirError("the query is empty")
    with Store.open(load_settings(clickhouse=clickhouse), write=False) as store:
        if output == "json":
            sys.stdout.buffer.writelines(map(as_json_line, store.stream(statement)))
            return
        first = list(store.stream(statement, limit=_MAX_TABLE_ROWS + 1))

    if not first:
        say("No rows.")
        return
    print_table(list(first[0]), map(as_cells, first[:_MAX_TABLE_ROWS]))
    if len(first) > _MAX_TABLE_ROWS:
        say(f"Showing the first {_MAX_TABLE_ROWS:,} rows. --format json prints them all.")
