import json

import pytest

from agentweir.detect.run import ScanRun
from agentweir.detect.scanner import Scanner
from agentweir.events.model import Record
from agentweir.repository.loader import load_rules
from samples import write_repository


@pytest.fixture
def scanner_for(tmp_path):
    def build(*rules, **tuning):
        return Scanner(load_rules(write_repository(tmp_path, *rules, **tuning)))

    return build


@pytest.fixture
def run():
    """The hits of the rule S on these records, in this order."""

    def scan(scanner, records):
        started = ScanRun(scanner)
        hits = []
        for line, record in enumerate(records):
            hits += started.scan(Record(json.dumps(record).encode(), f"log:{line}")).hits
        return [hit for hit in hits + started.finish().hits if hit.rule_id == "S"]

    return scan
