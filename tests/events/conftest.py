import json

import pytest

from agentweir.detect.scanner import Scanner
from agentweir.events.model import Record
from agentweir.events.reader import RecordReader
from agentweir.repository.loader import load_rules
from samples import condition, rule, write_rules


@pytest.fixture(scope="session")
def needle_rules(tmp_path_factory):
    """One rule that finds "red needle" in any field."""
    fields = ("content", "tool_args", "tool_description", "agent_message")
    conditions = [condition(r"red\s+needle", field) for field in fields]
    return write_rules(tmp_path_factory.mktemp("rules"), rule(conditions))


@pytest.fixture
def new_scan(needle_rules):
    """Makes a function that scans records in turn, as one worker would."""

    def new(**options):
        scanner = Scanner(load_rules(needle_rules), reader=RecordReader(**options))
        offsets = iter(range(10**9))

        def scan(value, **kafka):
            data = value if isinstance(value, bytes) else json.dumps(value).encode()
            return scanner.scan(Record(data, f"kafka:t/0/{next(offsets)}", "kafka:t/0", **kafka))

        return scan

    return new


@pytest.fixture
def scan(new_scan):
    return new_scan()
