"""The commands that are started often import only what they need."""

import subprocess
import sys

import pytest

LISTING = """
import atexit, sys
from agentweir.cli.main import run
atexit.register(lambda: print(*sys.modules))
run()
"""


def imported_by(arguments, folder):
    (folder / "one.jsonl").write_text('{"type": "llm_input", "content": "Good morning"}\n')
    command = [sys.executable, "-c", LISTING, *arguments]
    # The first run fills the caches, and another test may empty one again.
    runs = [subprocess.run(command, cwd=folder, capture_output=True, text=True) for _ in range(3)]
    return set.intersection(*(set(run.stdout.split()) for run in runs))


@pytest.mark.parametrize(
    ("arguments", "needed", "needless"),
    [
        (
            ["scan", "one.jsonl"],
            "hyperscan",
            [
                "asyncio",
                "regex",
                "rich",
                "multiprocessing",
                "agentweir.rules.tuning",
                "agentweir.patterns.compiler",
            ],
        ),
        (
            ["produce", "missing.jsonl"],
            "aiokafka",
            ["hyperscan", "rich", "regex", "yaml", "agentweir.events.formats"],
        ),
        (["--help"], "typer", ["agentweir.settings", "agentweir.cli.scan"]),
    ],
    ids=["scan", "produce", "help"],
)
def test_a_warm_start(arguments, needed, needless, tmp_path):
    imported = imported_by(arguments, tmp_path)
    assert needed in imported
    assert imported.isdisjoint(needless)
