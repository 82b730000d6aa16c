import uuid

import pytest

from agentweir.counts.tally import Tally
from agentweir.detect.run import ScanRun
from agentweir.events.model import Record
from agentweir.judge import calls
from agentweir.judge.choice import build_judge
from agentweir.judge.direct import DirectJudge
from agentweir.scanning.batches import scan_all
from agentweir.scanning.builder import build_scanner
from agentweir.settings import Settings
from judge_support import SEMANTIC, write_rules


class Judged:
    def __init__(self):
        self.hits, self.judgements, self.tally = [], [], Tally()

    @property
    def outcomes(self):
        return [one.cause or one.outcome for one in self.judgements]

    @property
    def fired(self):
        return [(hit.rule_id, hit.status) for hit in self.hits]


@pytest.fixture
def scan(mock_judge, tmp_path, monkeypatch):
    """Scans lines as `agentweir scan` does. By default, SEM-001 is asked of every event."""
    monkeypatch.setattr(calls, "backoff_seconds", lambda failures: 0.01)

    def run(*lines, rules=(SEMANTIC,), tuning="", passages=False, **given):
        folder = write_rules(tmp_path / uuid.uuid4().hex, *rules, tuning=tuning, passages=passages)
        usual = {"judge": mock_judge.url, "judge_model": "mock", "judge_sample": 1}
        settings = Settings(rules=str(folder), **usual | {"judge_concurrency": 1} | given)
        scanner, found = build_scanner(settings, for_judge=True), Judged()
        records = [Record(line.encode(), f"log:{n}") for n, line in enumerate(lines, 1)]
        state = ScanRun(scanner)
        with DirectJudge(build_judge(settings), settings) as judge:
            for record, result in judge.complete(scan_all(scanner, records)):
                found.tally.add(record, state.complete(result))
                found.hits += result.hits
                found.judgements += result.judgements
        assert not found.tally.faults
        found.tally.judge.add_work(judge.work)
        return found

    return run
