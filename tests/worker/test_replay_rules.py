"""Which rules a replay uses, and which the console then calls current."""

from datetime import UTC, datetime

import pytest

from agentweir.base.paths import shipped
from agentweir.repository.loader import load_rules
from agentweir.settings import Settings
from agentweir.store import Store
from agentweir.store.deployments import Deployment, DeploymentOutcome, add_deployment
from agentweir.store.rulesets import add_ruleset
from agentweir.store.stored_rules import current_ruleset, find_rule
from samples import rule, write_log, write_rules


def deploy(settings, rules, location):
    with Store.open(settings, write=True) as store:
        add_ruleset(store.writer(), rules)
        names = {"worker": "a:1", "ruleset": rules.version, "running": rules.version}
        outcome, now = DeploymentOutcome.DEPLOYED, datetime.now(UTC)
        add_deployment(
            store.writer(),
            Deployment(time=now, location=str(location), outcome=outcome, reason="", **names),
        )


def current(settings):
    with Store.open(settings, write=False) as store:
        return current_ruleset(store.reader()).ruleset


@pytest.fixture
def team(tmp_path):
    return write_rules(tmp_path / "team", rule("needle"))


def test_replay_takes_the_shipped_rules_only_if_workers_run_them_or_it_is_asked(
    agentweir, kafka_env, broker, topic, team, tmp_path
):
    broker.create(topic, partitions=1)
    settings = Settings(clickhouse=str(tmp_path / "store"))

    def replay(*flags, **variables):
        flags = ("--since", "1h", "--clickhouse", tmp_path / "store", *flags)
        return agentweir("replay", *flags, env=kafka_env | variables)

    assert replay().returncode == 0
    deploy(settings, load_rules(team), team)
    refused = replay()
    assert refused.returncode == 2
    assert f"run the rules of {team}" in refused.stderr
    assert replay(AGENTWEIR_RULES=team).returncode == 0
    assert replay("--shipped-rules", AGENTWEIR_RULES=tmp_path / "missing").returncode == 0
    assert current(settings) == load_rules(team).version
    deploy(settings, load_rules(team), shipped("rules"))
    assert replay().returncode == 0


def test_a_scan_is_current_only_until_a_worker_has_deployed(agentweir, team, tmp_path):
    settings = Settings(clickhouse=str(tmp_path / "store"))
    other = write_rules(tmp_path / "other", rule("hay", severity="low"))
    log = write_log(tmp_path / "log", {"type": "llm_input", "content": "needle"})

    def scan(rules):
        agentweir("scan", log, "--store", "--clickhouse", tmp_path / "store", "--rules", rules)

    scan(team)
    scan(other)
    assert current(settings) == load_rules(other).version
    deploy(settings, load_rules(team), team)
    scan(other)
    assert current(settings) == load_rules(team).version
    with Store.open(settings, write=False) as store:
        assert find_rule(store.reader(), "T-1").severity == "high"
