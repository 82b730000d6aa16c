"""`scan`, `rules test`, `rules eval`, `rules lint` and `doctor` with a judge."""

import json

import pytest

from agentweir.base.errors import AgentweirError
from agentweir.doctor.judge import check_judge
from agentweir.judge.choice import build_judge
from agentweir.settings import Settings
from judge_support import (
    CONFIRM,
    JUDGE_ONLY,
    KEY,
    ORDER,
    SEMANTIC,
    Reply,
    completion,
    log_line,
    prompt_of,
    verdict,
    write_rules,
)


@pytest.fixture
def env(mock_judge, tmp_path):
    rules = write_rules(tmp_path / "rules", SEMANTIC, tuning=CONFIRM, passages=True)
    given = {"judge": mock_judge.url, "judge_model": "mock", "judge_key": KEY, "rules": rules}
    return {f"AGENTWEIR_{name.upper()}": value for name, value in given.items()}


def write_log(path, *lines):
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


@pytest.mark.parametrize("jobs", [1, 2])
def test_scan_shows_progress_and_the_verdict_as_text(agentweir, env, mock_judge, tmp_path, jobs):
    mock_judge.script = [verdict(0.9, evidence="Red \x1b[31m[bold]text")]
    done = agentweir(
        "scan", "-j", jobs, write_log(tmp_path / "log", log_line(ORDER, "tool_response")), env=env
    )
    assert done.returncode == 1
    assert "Judged by mock, confidence 0.9. Red \\x1b[31m[bold]text" in done.stdout
    assert "Judging: 0 of 1..." in done.stderr
    assert "judge: 1 candidate: 1 confirmed; 1 call, 110 tokens" in done.stderr


def test_scan_does_not_pass_for_clean_while_the_judge_is_away(agentweir, env, mock_judge, tmp_path):
    mock_judge.answer = lambda request: Reply({"error": KEY}, 401)
    log = write_log(tmp_path / "log", log_line(ORDER, "tool_response"))
    done = agentweir(
        "scan", log, "--summary", "json", env=env | {"AGENTWEIR_JUDGE_WAIT_SECONDS": 0}
    )
    assert done.returncode == 2
    assert "HTTP 401; check judge_key" in done.stderr
    assert KEY not in done.stderr
    assert json.loads(done.stderr.splitlines()[-1])["judge"]["unjudged"] == {"unavailable": 1}
    assert agentweir("scan", log, "--judge", "off", env=env).returncode == 0


def test_a_scan_that_is_repeated_stores_each_verdict_once(agentweir, env, tmp_path):
    log = write_log(
        tmp_path / "log", log_line(ORDER, "tool_response", session_id="s"), log_line("open sesame")
    )
    for _ in range(2):
        assert agentweir("scan", "--store", log, env=env).returncode == 1

    def rows(sql):
        return [
            [*json.loads(line).values()]
            for line in agentweir("query", sql, "--format", "json").stdout.splitlines()
        ]

    assert rows("SELECT rule_id, confidence, judge, judge_reason FROM alerts") == [
        ["AW-2026-00300", 0.9, "mock", "It says so."]
    ]
    assert rows("SELECT kind, outcome, calls FROM judgements ORDER BY kind") == [
        ["confirmation", "dismissed", 1],
        ["suspicion", "confirmed", 1],
    ]
    assert rows("SELECT session_id, stage FROM incidents") == [["s", "attempted"]]


PLUGIN = """
from agentweir.judge.chat import ChatJudge

def open_judge(url, settings):
    judge = ChatJudge(url, settings)
    judge.name = "from-a-plug-in"
    return judge
"""


def test_an_installed_package_can_add_a_judge(mock_judge, tmp_path, monkeypatch):
    settings = Settings(judge=f"ours+{mock_judge.url}", judge_model="mock")
    with pytest.raises(AgentweirError, match=r"no plug-in is named ours\. Installed are: private"):
        build_judge(settings)
    metadata = tmp_path / "our_judge-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: our-judge\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[agentweir.judges]\nours = our_judge:open_judge\n")
    (tmp_path / "our_judge.py").write_text(PLUGIN)
    monkeypatch.syspath_prepend(tmp_path)
    assert build_judge(settings).name == "from-a-plug-in"


def test_rules_test_puts_the_cases_to_the_judge(agentweir, env, mock_judge):
    done = agentweir("rules", "test", "SEM-001", env=env)
    assert done.returncode == 0
    assert "judged true positive cases: 1 passed" in done.stderr
    assert "cost up to 1,000 calls for a million events" in done.stderr
    mock_judge.answer = lambda request: verdict(0.8)
    done = agentweir("rules", "test", "SEM-001", env=env)
    assert done.returncode == 1
    assert "judged true negative fired at a confidence of 0.8" in done.stdout
    mock_judge.answer = lambda request: completion("Hm.")
    assert agentweir("rules", "test", "SEM-001", env=env).returncode == 2


def test_rules_eval_says_what_a_million_events_cost(agentweir, env, tmp_path):
    benign = write_log(
        tmp_path / "benign", log_line("open sesame"), *(log_line(f"Note {n}") for n in range(9))
    )
    attack = write_log(tmp_path / "attack", log_line(ORDER, "tool_response"), log_line("zebra"))
    command = ("rules", "eval", "--benign", benign, "--attack", attack)
    env |= {"AGENTWEIR_JUDGE_BUDGET": 0}
    judged, alone = (
        json.loads(agentweir(*command, "--format", "json", *more, env=env).stdout)
        for more in ([], ["--judge", "off"])
    )
    assert [
        (one["recall"]["flagged"], one["false_alarms"]["flagged"]) for one in (judged, alone)
    ] == [(1, 0), (0, 1)]
    assert judged["judge"]["logs"]["benign"]["calls_per_million_events"] == 100_000
    assert (
        "a million such events cost 100,000 calls and 11,000,000 tokens"
        in agentweir(*command, env=env).stdout
    )


def test_a_rule_that_needs_a_judge_passes_review_without_one(agentweir, env, tmp_path):
    rules = write_rules(tmp_path / "own", JUDGE_ONLY)
    assert agentweir("rules", "lint", "--rules", rules).returncode == 0
    tested = agentweir("rules", "test", "--rules", rules)
    assert (tested.returncode, "SEM-001: 2 cases skipped: it needs a model" in tested.stderr) == (
        0,
        True,
    )
    states = (
        agentweir("rules", "show", "SEM-001", "--rules", rules, "--format", "json", env=one)
        for one in ({}, env)
    )
    assert [json.loads(done.stdout)["state"] for done in states] == ["cannot_run", "active"]


@pytest.mark.parametrize(
    ("written", "mistake", "error"),
    [
        ("threshold: 0.7", "threshold: 70", "semantic.threshold: Input should be less"),
        ("threshold: 0.7", "threshold: 0.7\n    consensus: {n: 100}", "consensus.n"),
        ("threshold: 0.7", "threshold: 0.7\n    cache_tll: 5", "did you mean 'cache_ttl'"),
        ("evidence: string", "evidence: text", "no JSON Schema"),
    ],
)
def test_lint_finds_a_wrong_section_and_the_fallback_still_runs(
    agentweir, tmp_path, written, mistake, error
):
    rules = write_rules(tmp_path / "rules", SEMANTIC.replace(written, mistake))
    done = agentweir("rules", "lint", "--rules", rules)
    assert (done.returncode, error in done.stdout) == (1, True), done.stdout
    assert agentweir("scan", "-", "--rules", rules, input=log_line("giraffe")).returncode == 1


def sensible(request):
    return verdict(float("system prompt" in prompt_of(request)))


@pytest.mark.parametrize(
    ("answer", "status", "detail"),
    [
        (sensible, "ok", "mock answers in"),
        (lambda request: verdict(1), "warning", "cannot tell"),
        (lambda request: completion("Hm."), "failed", "not JSON"),
        (lambda request: Reply({}, 404), "failed", "judge_model"),
    ],
)
def test_doctor_tries_the_judge_out(mock_judge, answer, status, detail):
    mock_judge.answer = answer
    [result] = check_judge(Settings(judge=mock_judge.url, judge_model="mock"))
    assert (result.status, detail in result.detail) == (status, True)
    assert [*check_judge(Settings())] == []
