"""``agentweir migrate``."""

import typer

from agentweir.cli.options import ClickHouseOption
from agentweir.cli.output import say
from agentweir.settings import load_settings
from agentweir.store import Store

commands = typer.Typer()


@commands.command()
def migrate(clickhouse: ClickHouseOption = None) -> None:
    """Create or upgrade the store's tables, and apply the retention.

    Needed only where the workers' user may not do so itself.
    """
    with Store.open(load_settings(clickhouse=clickhouse), write=True) as store:
        say(f"{store} is up to date.")
