"""Two workers follow a private git repository while events flow through real Kafka."""

import itertools
import json
import threading

import pytest

from kafka_support import event
from rule_repositories import TOKEN, GitServer, Repository, pinning, rule_text

UPSTREAM_1 = {"rules/up.yaml": rule_text("UP-1", "alpha", fires_on="an upstream case that fails")}
UPSTREAM_2 = UPSTREAM_1 | {"rules/new.yaml": rule_text("UP-2", "delta")}
EXCEPTION = {"exceptions": [{"id": "quiet-alpha", "rule": "UP-1", "reason": "A drill."}]}
FAILED = "agentweir_last_reload_failed"


class Traffic(threading.Thread):
    """Sends events that every rule of these tests would match."""

    def __init__(self, broker, topic):
        super().__init__()
        self.broker, self.topic = broker, topic
        self.sent = []
        self.ended = threading.Event()

    def run(self):
        for turn in itertools.count():
            ids = [f"{turn}-{number}" for number in range(20)]
            texts = [event("always alpha beta gamma delta", id=event_id) for event_id in ids]
            self.broker.send(self.topic, *texts, partition=turn % 2)
            self.sent += ids
            if self.ended.wait(0.1):
                return

    def stop(self):
        self.ended.set()
        self.join()


@pytest.fixture
def traffic(broker, topic):
    broker.create(topic, partitions=2)
    sender = Traffic(broker, topic)
    sender.start()
    yield sender
    sender.stop()


@pytest.fixture
def server(tmp_path):
    with GitServer(tmp_path / "served") as server:
        yield server


def test_two_workers_follow_each_kind_of_commit_and_miss_no_event(
    server, traffic, start_worker, broker, topic, query, tmp_path
):
    upstream, team = Repository(server.folder / "upstream"), Repository(server.folder / "team")
    first_pin = pinning(server.url("upstream"), upstream.commit(UPSTREAM_1), UPSTREAM_1)
    first = team.commit(first_pin | {"local/always.yaml": rule_text("OWN-0", "always")})
    location, cache = server.url("team", f"bot:{TOKEN}@") + "#main", tmp_path / "cache"

    def start():
        return start_worker(location, reload_seconds=0.3, cache=cache)

    workers = [start(), start()]
    expected = {}

    def takes_effect(commit, *rule_ids):
        expected[commit] = sorted(["OWN-0", *rule_ids])
        partitions = (
            f"SELECT DISTINCT splitByChar('/', source)[2] FROM alerts WHERE ruleset = '{commit}'"
        )
        for worker in workers:
            worker.wait_until(lambda worker=worker: f"rules deployed: {commit}" in worker.log)
            assert worker.metrics[f'agentweir_ruleset_info{{version="{commit}"}}'] == 1
            assert worker.metrics[FAILED] == 0
        workers[0].wait_until(lambda: len(query(partitions)) == 2)

    workers[0].wait_until(lambda: all(len(worker.partitions) == 1 for worker in workers))
    takes_effect(first, "UP-1")
    takes_effect(team.commit({"local/b.yaml": rule_text("OWN-1", "beta")}), "UP-1", "OWN-1")
    tuned = team.commit({"tuning/drill.yaml": json.dumps(EXCEPTION)})
    takes_effect(tuned, "OWN-1")
    for worker in workers:
        assert worker.metrics['agentweir_suppressed_hits_total{exception="quiet-alpha"}'] > 0

    broken = team.commit({"local/c.yaml": rule_text("OWN-2", "gamma", fires_on="something else")})
    rejections = f"SELECT * FROM deployments WHERE ruleset = '{broken}'"
    workers[0].wait_until(lambda: len(query(rejections)) == 2)
    for row in query(rejections):
        assert (row["outcome"], row["running"]) == ("rejected", tuned)
        assert row["location"] == server.url("team") + "#main"
        assert row["reason"].startswith("local/c.yaml:")
    for worker in workers:
        assert worker.metrics[FAILED] == 1
        assert worker.metrics['agentweir_reloads_total{outcome="rejected"}'] == 1
        assert worker.log.count(f"ERROR rules rejected: {broken}") == 1

    assert workers[0].stop() == 0
    workers[0] = start()
    workers[0].wait_until(lambda: all(len(worker.partitions) == 1 for worker in workers))
    assert f"rules restored: {tuned}" in workers[0].log
    assert workers[0].metrics[FAILED] == 1

    second_pin = pinning(server.url("upstream"), upstream.commit(UPSTREAM_2), UPSTREAM_2)
    takes_effect(team.commit(second_pin | {"local/c.yaml": None}), "OWN-1", "UP-2")
    team.git("revert", "--no-commit", f"{first}..HEAD")
    takes_effect(team.commit({}), "UP-1")

    traffic.stop()
    workers[0].wait_until(lambda: broker.committed(topic) == len(traffic.sent))
    events = query(
        "SELECT event_id, groupUniqArray(ruleset) AS commits, arraySort(groupArray(rule_id)) AS ids "
        "FROM alerts GROUP BY event_id"
    )
    assert sorted(row["event_id"] for row in events) == sorted(traffic.sent)
    for row in events:
        assert [expected[commit] for commit in row["commits"]] == [row["ids"]]
    stored = query("SELECT ruleset, path FROM rules WHERE rule_id = 'OWN-0'")
    assert {row["ruleset"]: row["path"] for row in stored} == dict.fromkeys(
        expected, "local/always.yaml"
    )

    assert workers[1].log.count("ERROR rules") == 1
    assert len(list(cache.rglob("always.yaml"))) == 2
    written = [path.read_bytes() for path in cache.rglob("*") if path.is_file()]
    shown = [workers[0].log, workers[1].log, str(query("SELECT * FROM deployments"))]
    assert not any(TOKEN.encode() in data for data in [*written, *map(str.encode, shown)])
    assert [worker.stop() for worker in workers] == [0, 0]


def test_a_first_start_without_good_rules_is_an_error(server, start_worker, query):
    Repository(server.folder / "team").commit({"a.yaml": rule_text("OWN-0", "always")})
    worker = start_worker(server.url("team", "bot:wr0ng@"))
    assert worker.process.wait(90) == 2
    assert "no good rules to start with: cannot fetch" in worker.log.splitlines()[-1]
    assert "wr0ng" not in worker.log
    assert query("SELECT outcome, running FROM deployments") == [
        {"outcome": "unreachable", "running": ""}
    ]
