"""A fault in one stage keeps the record's other alerts, and is counted."""

import json
import subprocess
import sys

import pytest

from agentweir import AgentweirError, Detector
from agentweir.detect.across_events.windows import WindowMethod
from agentweir.detect.enrichment import Enricher
from agentweir.detect.matcher import Matcher
from agentweir.detect.result import StateResult
from agentweir.detect.run import ScanRun
from agentweir.detect.scanner import Scanner
from agentweir.detect.signatures import SignatureMatcher
from agentweir.detect.suppression import Suppressor
from agentweir.events.model import Record
from agentweir.events.reader import RecordReader
from agentweir.repository.loader import load_rules
from samples import json_lines, rule, write_log, write_rules

INDICATOR = {"type": "package_name", "value": "evil", "target_field": "package"}
COUNT = {
    "metric": "n",
    "aggregation": "count",
    "window": "1m",
    "operator": "gte",
    "threshold": 1,
    "group_by": ["session.id"],
}
ALL = ["P1", "P2", "SIG", "WIN"]


@pytest.fixture
def rules(tmp_path):
    return write_rules(
        tmp_path / "rules",
        rule("sesame", id="P1"),
        rule("open", id="P2"),
        rule([], id="SIG")
        | {"detection": {"method": "signature", "signature": {"indicators": [INDICATOR]}}},
        rule([], id="TOOL") | {"detection": {"method": "tool_change"}},
        rule([], id="WIN") | {"detection": {"method": "behavioral", "behavioral": COUNT}},
    )


def event(name, **more):
    keys = {
        "id": name,
        "session_id": name,
        "timestamp": 1_800_000_000,
        "metadata": {"package": "evil"},
    }
    return {"type": "llm_input", "content": "open sesame"} | keys | more


def record(value):
    return Record(json.dumps(value).encode(), "log:1")


def fail_on(monkeypatch, owner, name, word="unlucky"):
    """Makes a method raise whenever the word is in one of its arguments."""
    real = getattr(owner, name)

    def call(self, *args):
        if word in repr(args):
            raise KeyError(word)
        return real(self, *args)

    monkeypatch.setattr(owner, name, call)


@pytest.mark.parametrize(
    ("owner", "name", "stage", "kept"),
    [
        (RecordReader, "read", "read", []),
        (Matcher, "texts", "pattern", ["SIG", "WIN"]),
        (SignatureMatcher, "condition_matches", "signature", ["P1", "P2", "WIN"]),
        (Suppressor, "apply", "exceptions", ALL),
        (Enricher, "alerts", "enrichment", ["WIN"]),
        (Enricher, "alert_across_events", "enrichment", ["P1", "P2", "SIG"]),
        (WindowMethod, "observe", "behavioral", ["P1", "P2", "SIG"]),
        (WindowMethod, "advance", "behavioral", ["P1", "P2", "SIG"]),
    ],
)
def test_the_other_stages_and_records_go_on(rules, monkeypatch, owner, name, stage, kept):
    fail_on(monkeypatch, owner, name)
    run = ScanRun(Scanner(load_rules(rules)))
    batch = run.scanner.scan_batch([record(event(name)) for name in ("a", "unlucky", "b")])
    results = list(map(run.complete, batch))
    assert [[hit.rule_id for hit in result.hits] for result in results] == [ALL, kept, ALL]
    assert [result.outcome for result in results] == ["scanned", "broken", "scanned"]
    assert results[1].reason == f"agentweir failed with KeyError in the stage {stage}"
    assert results[1].faults == [(stage, "KeyError", "")]


def test_the_other_events_of_the_record_go_on(rules, monkeypatch):
    fail_on(monkeypatch, Matcher, "texts")
    result = Scanner(load_rules(rules)).scan(record([event("unlucky"), event("b")]))
    assert [(hit.event_id, hit.rule_id) for hit in result.hits] == [
        ("unlucky", "SIG"),
        ("b", "P1"),
        ("b", "P2"),
        ("b", "SIG"),
    ]


def test_one_alert_that_cannot_be_made_does_not_take_the_others(rules, monkeypatch):
    fail_on(monkeypatch, Enricher, "alerts", "id='P1'")
    result = Scanner(load_rules(rules)).scan(record(event("a")))
    assert ([hit.rule_id for hit in result.hits], result.outcome) == (["P2", "SIG"], "broken")


def test_the_other_facts_of_a_group_still_count(rules, monkeypatch):
    scanner, found = Scanner(load_rules(rules)), StateResult()
    facts = [
        scanner.scan(record(event(name, session_id="s"))).facts[0] for name in ("unlucky", "b")
    ]
    fail_on(monkeypatch, WindowMethod, "advance")
    scanner.engine.advance(facts[0].group, None, facts, 0, found)
    assert ([hit.event_id for hit in found.hits], len(found.faults)) == (["b"], 1)


def test_the_python_api_returns_the_other_alerts_and_never_a_clean_list(rules, monkeypatch, caplog):
    fail_on(monkeypatch, Matcher, "texts")
    detector = Detector(rules)
    assert [alert.rule_id for alert in detector.scan(event("unlucky"))] == ["SIG"]
    assert "KeyError in the stage pattern" in caplog.text
    with pytest.raises(AgentweirError, match="KeyError in the stage pattern"):
        detector.scan(event("unlucky", metadata={}))


BROKEN_SIGNATURES = """
from agentweir.cli.main import run
from agentweir.detect.signatures import SignatureMatcher

def fail(self, analysis):
    raise ValueError(analysis.event.content)

SignatureMatcher.condition_matches = fail
run()
"""


@pytest.mark.parametrize(("debug", "jobs"), [("", "1"), ("1", "1"), ("1", "2")])
def test_scan_counts_it_and_shows_the_traceback_only_when_asked(
    rules, tmp_path, monkeypatch, debug, jobs
):
    monkeypatch.setenv("AGENTWEIR_DEBUG", debug)
    log = write_log(tmp_path / "log.jsonl", event("a", content="sesame \x1b[2J"))
    command = [
        sys.executable,
        "-c",
        BROKEN_SIGNATURES,
        "scan",
        log,
        "--rules",
        rules,
        "--format",
        "json",
        "--jobs",
        jobs,
    ]
    result = subprocess.run(command, capture_output=True, text=True)
    assert [alert["rule_id"] for alert in json_lines(result.stdout)] == ["P1", "WIN"]
    assert (
        "log.jsonl:1: broken: agentweir failed with ValueError in the stage signature"
        in result.stderr
    )
    assert "  stage signature: 1 fault\n" in result.stderr
    assert ("Traceback" in result.stderr, "sesame" in result.stderr) == (bool(debug), bool(debug))
    assert "\x1b" not in result.stderr
