import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from agentweir.detect.matcher import Matcher
from agentweir.repository.loader import load_rules
from agentweir.repository.sources import pulled_pack


@pytest.fixture(scope="session")
def javascript():
    """Answers many patterns' texts in one process: see oracle.js."""
    if not shutil.which("node"):
        in_ci = os.environ.get("CI", "").lower() in ("true", "1")
        (pytest.fail if in_ci else pytest.skip)("node is not installed")

    def ask(cases):
        command = ["node", Path(__file__).with_name("oracle.js")]
        answer = subprocess.run(
            command, input=json.dumps(cases), stdout=subprocess.PIPE, text=True, check=True
        )
        return json.loads(answer.stdout)

    return ask


@pytest.fixture(scope="session")
def untuned_pack():
    return load_rules(pulled_pack())


@pytest.fixture(scope="session")
def running_rules(untuned_pack):
    return [rule for rule in untuned_pack.rules if rule.runs]


@pytest.fixture(scope="session")
def pack_matcher(running_rules):
    return Matcher(running_rules, remember_texts=False)
