"""A private judge's model and its prepared examples, as an earlier release wrote them."""

import tarfile

import pytest

from compatibility.meaning import as_raised, with_keys_of, without
from compatibility.releases import only_releases
from private_judge.conftest import serving
from samples import json_lines

pytestmark = [pytest.mark.model, only_releases(having="private_judge")]


@pytest.fixture
def recorded(release, tmp_path):
    with tarfile.open(release.folder / "private_judge/model.tar.xz") as archive:
        archive.extractall(tmp_path / "recorded", filter="data")
    return tmp_path / "recorded"


def test_it_is_served_and_gives_the_same_verdicts(
    release, recorded, old_rules, agentweir, agentweir_command, tmp_path
):
    with serving(agentweir_command, recorded / "model", tmp_path / "server.log") as server:
        done = agentweir(
            *("scan", "-", "--rules", old_rules, "--format", "json"),
            *("--judge", f"private+{server.url}", "--judge-model", recorded / "model"),
            input=release.text("private_judge/log.jsonl"),
            env={"AGENTWEIR_JUDGE_KEY": server.token, "AGENTWEIR_JUDGE_MIN_SCORE": 0},
        )
    assert "1 confirmed, 1 dismissed" in done.stderr
    [old] = without(
        as_raised(release.rows("private_judge/scan.jsonl")), "timestamp", "source", "judge_reason"
    )
    old["confidence"] = pytest.approx(old["confidence"], abs=0.02)
    assert with_keys_of([old], json_lines(done.stdout)) == [old]


def test_it_is_adapted_with_its_old_examples(recorded, agentweir, tmp_path):
    files = recorded / "model", recorded / "examples.safetensors"
    done = agentweir("private-judge", "adapt", *files, "--out", tmp_path / "new", "--steps", 2)
    assert done.returncode == 0, done.stderr
    old, new = (f / "server/interface.safetensors" for f in (recorded / "model", tmp_path / "new"))
    assert new.read_bytes() != old.read_bytes()
