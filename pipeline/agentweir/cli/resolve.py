"""``agentweir resolve``."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agentweir.base.errors import AgentweirError
from agentweir.base.text import visible
from agentweir.cli.options import ClickHouseOption, Format, FormatOption, KafkaOption
from agentweir.cli.output import say

if TYPE_CHECKING:
    from agentweir.alerts.model import Alert
    from agentweir.events.model import Record
    from agentweir.settings import Settings

commands = typer.Typer()


@commands.command()
def resolve(
    alert_id: Annotated[str, typer.Argument(metavar="ALERT_ID")],
    file: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Look here, if the log has moved.")
    ] = None,
    clickhouse: ClickHouseOption = None,
    kafka: KafkaOption = None,
    output: FormatOption = Format.table,
) -> None:
    """Read an alert's record again, with your own access, and print its evidence in words.

    Exits with 2 if the record has expired or changed.
    """
    from agentweir.alerts.resolution import resolved
    from agentweir.base.text import well_formed
    from agentweir.cli.loading import open_reader
    from agentweir.settings import load_settings
    from agentweir.store import AlertFilter, Store

    settings = load_settings(clickhouse=clickhouse, kafka=kafka)
    with Store.open(settings, write=False) as store:
        wanted = [
            AlertFilter(status=s, alert_id=alert_id) for s in ("alert", "shadow", "undecided")
        ]
        stored = next((alert for one in wanted for alert in store.latest_alerts(one, 1)), None)
    if stored is None:
        raise AgentweirError(f"no stored alert has the id {alert_id}")
    record = _from_file(stored, file, settings) if file else _from_source(stored, settings)
    alert = resolved(stored, record, open_reader(settings))
    alert.evidence, alert.message = well_formed(alert.evidence), well_formed(alert.message)
    say(f"{alert.rule_id} at {record.source}: the record's digest is the alert's.")
    print(alert.to_json().decode() if output is Format.json else visible(alert.evidence))


def _from_source(alert: Alert, settings: Settings) -> Record:
    from agentweir.base import logs
    from agentweir.kafka import history

    if place := history.Place.named(alert.source):
        logs.silence_libraries()
        [(_, record)] = history.read_places(settings, [place])
        if record is None:
            raise AgentweirError(f"the record has expired: Kafka no longer has {alert.source}")
        return record
    path = Path(re.sub(r":\d+(#\d+)?$", "", alert.source))
    if not path.is_absolute():
        raise AgentweirError(f"{alert.source} cannot be read again: name a copy with --file")
    if not path.is_file():
        raise AgentweirError(f"the record has expired: {path} is gone. Name a copy with --file")
    return _from_file(alert, path, settings)


def _from_file(alert: Alert, path: Path, settings: Settings) -> Record:
    """By digest rather than by line, so that a file that was trimmed or joined still serves."""
    from agentweir.alerts.identity import record_digest
    from agentweir.events.files import read_records

    for record in read_records([path], settings.max_record_bytes):
        if record.fault and not record.data:
            raise AgentweirError(f"{record.source}: {record.fault}")
        if record_digest(record.data) == alert.record_digest:
            return record
    raise AgentweirError(f"the record has changed or been removed: none in {path} has its digest")
