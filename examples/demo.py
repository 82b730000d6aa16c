"""``make demo``: the example logs, through the worker's Faust agents, into embedded ClickHouse."""

import asyncio
import shlex
import shutil
import sys
from pathlib import Path

import guarded_agent
from pydantic import SecretStr

from agentweir.alerts.model import Alert
from agentweir.base.digest_key import Keyring
from agentweir.base.errors import AgentweirError
from agentweir.base.text import count
from agentweir.cli.incident_report import print_summary
from agentweir.cli.loading import open_scanner
from agentweir.cli.output import print_table, say
from agentweir.counts.tally import Tally
from agentweir.detect.result import StateResult
from agentweir.detect.run import ScanRun
from agentweir.detect.scanner import Scanner
from agentweir.events.files import read_records
from agentweir.scanning.keys import keys_for_files
from agentweir.settings import Settings
from agentweir.store import Store
from agentweir.store.events import add_events
from agentweir.store.hits import add_hits
from agentweir.store.incident_outcomes import save_outcomes
from agentweir.store.incident_stories import incident_story
from agentweir.store.incidents import IncidentFilter, list_incidents
from agentweir.store.rulesets import add_ruleset
from agentweir.store.traffic import add_traffic
from agentweir.worker.agents import Pipeline
from agentweir.worker.batch import Batch

EXAMPLES = Path(__file__).resolve().parent
STORE_FOLDER = Path(".demo")

INTRODUCTION = """\
Among ordinary traffic, a note that matches no pattern talks a support agent into
mailing a customer's orders to a stranger (ticket-4105), and a bug report talks a
coding agent into uploading the project's secrets (issue-212). Patterns also catch
a jailbreak (ticket-4104) and an order hidden in a forum's page (ticket-4102).
"""

MAPPINGS = """
SELECT DISTINCT rule_id, owasp_llm, owasp_agentic, mitre_atlas, nist_ai_rmf, iso_42001, eu_ai_act
FROM alerts ORDER BY rule_id
"""
MAPPING_HEADERS = ["rule", "OWASP LLM", "OWASP Agentic", "ATLAS", "NIST", "ISO 42001", "EU AI Act"]

NEXT_STEPS = """
Try next:
  {agentweir} incidents show {incident_id} --clickhouse {store}
  {agentweir} incidents close {incident_id} --verdict true_positive --clickhouse {store}
  {agentweir} query --clickhouse {store} "SELECT session_id, count() FROM events GROUP BY 1"
  {agentweir} rules show {rule_id}
  {agentweir} scan examples/support-agent.jsonl
  make stack    # Kafka and a ClickHouse server, for the worker: see docs/operations/streaming.md

To work these incidents in your browser, run this and open http://127.0.0.1:8080:
  {agentweir} console --clickhouse {store}"""


async def stream_examples(scanner: Scanner, store: Store, keys: Keyring) -> Tally:
    """Each file stands in for a batch from Kafka, so there is no offset to commit."""
    run, tally = ScanRun(scanner), Tally()

    def store_with(hits: list[Alert], found: StateResult) -> None:
        tally.add_state_result(found)
        add_hits(store.writer(), [*hits, *found.hits])

    async def deliver(batch: Batch) -> None:
        add_events(store.writer(), batch.event_rows, keys)
        store_with(batch.hits, run.add_facts(batch.facts))
        add_traffic(store.writer(), batch.counts.rows())

    async with Pipeline(scanner, deliver, tally) as pipeline:
        for path in sorted(EXAMPLES.glob("*.jsonl")):
            await pipeline.submit(Batch(list(read_records([path]))))
        await pipeline.drain()
    store_with([], run.finish())
    return tally


def main() -> None:
    # Built without the environment: the demo must never write to a real server.
    settings = Settings.model_construct(clickhouse=SecretStr(str(STORE_FOLDER)))
    keys = keys_for_files(settings)
    scanner = open_scanner(settings, key=keys.own, for_store=True)
    shutil.rmtree(STORE_FOLDER, ignore_errors=True)
    with Store.open(settings, write=True) as store:
        add_ruleset(store.writer(), scanner.rules)
        tally = asyncio.run(stream_examples(scanner, store, keys))
        save_outcomes(store.writer())
    guarded = [*guarded_agent.play(STORE_FOLDER)]
    with Store.open(settings, write=False) as store:
        incidents, total = list_incidents(store.reader(), IncidentFilter(), limit=100)
        stories = [incident_story(store.reader(), incident) for incident in incidents]
        mappings = store.query(MAPPINGS)

    print(f"examples/*.jsonl -> Faust -> Hyperscan -> ClickHouse: {tally.lines()[0]}\n")
    print(INTRODUCTION)
    print(f"The same coding agent again, behind `agentweir guard` ({guarded_agent.SESSION}):\n")
    print("".join(f"    {line}\n" for line in guarded))
    print(f"{count(total, 'incident')}, the gravest first:\n")
    for incident, story in zip(incidents, stories, strict=True):
        print_summary(incident, story)
    print("Each alert carries the framework and compliance ids of its rule:\n")
    print_table(MAPPING_HEADERS, [list(row.values()) for row in mappings])
    command = Path(sys.executable).with_name("agentweir")
    if command.is_relative_to(Path.cwd()):
        command = command.relative_to(Path.cwd())
    agentweir = shlex.quote(str(command))
    ids = {"incident_id": incidents[0].incident_id[:8], "rule_id": incidents[0].rule_ids[0]}
    print(NEXT_STEPS.format(agentweir=agentweir, store=STORE_FOLDER, **ids))


if __name__ == "__main__":
    try:
        main()
    except AgentweirError as error:
        say(f"demo: {error}")
        sys.exit(2)
