"""Tests get their marks from their fixtures, and fail without a mark that they need."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

# The fixtures are stand-ins, and each command only prints its arguments.
SAMPLE = """
import subprocess
import pytest
from tiers import CORPUS

@pytest.fixture(scope="session")
def start_service(): ...
@pytest.fixture(scope="session")
def kafka(start_service): ...
@pytest.fixture
def browser(): ...
@pytest.fixture
def corpus(): return CORPUS

def test_plain(tmp_path): subprocess.run(["echo", "java", "-version", tmp_path])
def test_server(kafka): subprocess.run(["echo", "serve_clickhouse.py"])
def test_browser(browser): ...
def test_corpus(corpus): (corpus / "attack.jsonl").read_text()
@pytest.mark.server
def test_marked_by_hand(request): request.getfixturevalue("kafka")

def test_unmarked_late_fixture(request): request.getfixturevalue("kafka")
def test_unmarked_clickhouse(): subprocess.run(["echo", "serve_clickhouse.py"])
def test_unmarked_kafka(): subprocess.run(["echo", "/usr/bin/java", "-cp", "jars", "kafka.Kafka"])
def test_unmarked_chaos(): subprocess.run(["echo", "-m", "ops.chaos"])
def test_unmarked_browser(): subprocess.run(["echo", "playwright/driver/node"])
def test_unmarked_reading(): (CORPUS / "attack.jsonl").read_text()
def test_unmarked_scan(browser): subprocess.run(["echo", CORPUS.parent / "log-samples/a.jsonl"])
"""


@pytest.fixture
def run_sample(tmp_path):
    (tmp_path / "test_sample.py").write_text(SAMPLE)
    (tmp_path / "data").mkdir()
    (tmp_path / "data/attack.jsonl").touch()
    env = os.environ | {
        "PYTHONPATH": str(Path(__file__).parent),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "AGENTWEIR_CORPUS": str(tmp_path / "data"),
        "COLUMNS": "300",
    }

    def run(*args):
        command = [sys.executable, "-m", "pytest", "-p", "tiers", "-q", "--tb=native", *args]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True).stdout

    return run


def test_marks_follow_from_fixtures(run_sample):
    listed = run_sample("--collect-only", "-k", "not unmarked", "-m", "server or browser or corpus")
    assert re.findall(r"::test_(\w+)", listed) == ["server", "browser", "corpus", "marked_by_hand"]


def test_a_test_fails_without_the_mark_that_it_needs(run_sample):
    failures = re.findall(r"^(?:FAILED|ERROR) \S+::test_(\w+).*?(\w+)$", run_sample("-rfE"), re.M)
    assert dict(failures) == {
        "unmarked_late_fixture": "server",
        "unmarked_clickhouse": "server",
        "unmarked_kafka": "server",
        "unmarked_chaos": "server",
        "unmarked_browser": "browser",
        "unmarked_reading": "corpus",
        "unmarked_scan": "corpus",
    }
