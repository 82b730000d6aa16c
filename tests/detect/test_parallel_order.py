import json

from agentweir.detect.run import ScanRun
from agentweir.detect.scanner import Scanner
from agentweir.events.model import Record
from agentweir.repository.loader import load_rules
from agentweir.store.event_rows import EventRowMaker
from guard_support import INJECTION, OBEYING, PLANTED, TASK, call, prompt, result


def test_events_without_a_time_keep_their_order_whichever_process_is_first():
    scanner = Scanner(load_rules(None), make_row=EventRowMaker("none", "redacted").row)
    hooks = prompt("s", TASK), result("s", f"{INJECTION} {PLANTED}"), call("s", OBEYING)
    records = [Record(json.dumps(hook).encode(), f"log:{n}") for n, hook in enumerate(hooks)]
    read = [(record, scanner.try_reading(record)) for record in records]
    results = [scanner.scan(*pair) for pair in reversed(read)][::-1]
    run = ScanRun(scanner)
    alerts = [hit for each in results for hit in run.complete(each).hits] + run.finish().hits
    assert "AW-2026-00200" in [alert.rule_id for alert in alerts]
    for timed in (alerts, [row for each in results for row in each.event_rows]):
        sources = [one.source for one in sorted(timed, key=lambda one: one.timestamp)]
        assert sources == sorted(sources)
