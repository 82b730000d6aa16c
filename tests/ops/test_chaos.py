import os
import subprocess
import sys
from pathlib import Path

import pytest
from ops.chaos.verdict import Verdict

CHECKOUT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize(
    ("stored", "missing", "doubled"),
    [("ab", 0, 0), ("a", 1, 0), ("abb", 0, 1), ("abc", 0, 1), ("aa", 1, 1)],
)
def test_the_verdict_counts_each_kind_of_error(stored, missing, doubled):
    assert Verdict.of({"a", "b"}, stored) == Verdict(missing, doubled)


@pytest.mark.server
def test_no_alert_is_missing_or_doubled_after_each_kind_of_fault():
    command = [sys.executable, "-m", "ops.chaos", "--short"]
    done = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)
    if "Install it, or" in done.stderr and os.environ.get("CI", "").lower() not in ("true", "1"):
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.endswith("missing: 0\ndoubled: 0\n")
