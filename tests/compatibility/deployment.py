"""One release's program, with its settings, a mock judge and a mock webhook."""

import itertools
import json
import os
import signal
import subprocess
from contextlib import contextmanager

from compatibility.releases import PARTITIONS, is_done
from judge_support import MockJudge, Reply
from notify.notify_support import write_routes
from samples import json_lines
from worker.conftest import WorkerProcess

ROUTES = {
    "each-alert": {"group_seconds": 0},
    "each-incident": {"by": "incident", "wait_seconds": 0.2},
    "on-call": {"by": "incident", "wait_seconds": 0.2},
}


class Webhook(MockJudge):
    """Takes the messages of the routes in ``accepts``, and is down for the others."""

    def __init__(self):
        super().__init__()
        self.accepts = set(ROUTES)
        self.answer = lambda body: Reply({}, 200 if body["data"]["route"] in self.accepts else 503)


class Deployment:
    """Its rules and its store lie in ``folder``. Keyword arguments are settings."""

    def __init__(self, command, folder, broker, group, judge, webhook, **settings):
        self.command, self.folder, self.broker, self.group = command, folder, broker, group
        self.judge, self.webhook = judge, webhook
        self.with_judge = {"judge": judge.url, "judge_model": "mock"}
        routes = ({"name": name, "url": webhook.url} | keys for name, keys in ROUTES.items())
        self.with_routes = {"notifications": write_routes(folder, *routes)}
        self._numbers = itertools.count()
        self._settings = {
            "kafka": broker.servers,
            "rules": folder / "rules",
            "rules_local_sources": True,
            "clickhouse": folder / "store",
            "topics": group,
            "group": group,
            "alerts_topic": f"{group}.alerts",
            "dead_letter_topic": f"{group}.dead_letters",
            "partitions": PARTITIONS,
            "metrics": "off",
        } | settings

    def _env(self, settings):
        given = self._settings | settings
        return {f"AGENTWEIR_{name.upper()}": str(value) for name, value in given.items()}

    def run(self, *args, input="", status=0, **settings):
        options = {"cwd": self.folder, "env": os.environ | self._env(settings), "input": input}
        done = subprocess.run(
            [*self.command, *args], capture_output=True, encoding="utf-8", **options
        )
        assert done.returncode == status, done.stderr
        return done.stdout

    def rows(self, *args, **more):
        return json_lines(self.run(*args, "--format", "json", **more))

    @contextmanager
    def worker(self, **settings):
        folder = self.folder / f"worker-{next(self._numbers)}"
        worker = WorkerProcess([*self.command, "worker"], self._env(settings), folder)
        try:
            yield worker
            assert worker.stop() == 0, worker.log
        finally:
            worker.stop(signal.SIGKILL)

    def feed(self, worker, records):
        self.broker.send(self.group, *records, partition=0)
        worker.wait_until(lambda: is_done(self.broker, self.group))

    def has_read(self, reader, topic):
        """Whether one of the workers' further groups has committed all of one of their topics."""
        committed = self.broker.committed(f"{self.group}.{reader}")
        return committed == self.broker.size(f"{self.group}.{topic}")

    def resume(self, records):
        """Finishes all that a stopped worker left, reads on, and tells what came of it."""
        earlier = {message.value for message in self.broker.messages(f"{self.group}.alerts")}
        self.webhook.answered.clear()
        with self.worker(**self.with_judge, **self.with_routes) as worker:
            self.feed(worker, records)
            worker.wait_until(lambda: self.has_read("judge", "candidates"))
            worker.wait_until(lambda: all(self.has_read(f"notify.{r}", "alerts") for r in ROUTES))
        values = {message.value for message in self.broker.messages(f"{self.group}.alerts")}
        self.run("replay", "--dead-letters")
        judged = "SELECT alert_id, session_id, kind, outcome, cause FROM judgements ORDER BY ALL"
        return {
            "published": [*map(json.loads, sorted(values - earlier))],
            "notified": self.webhook.answered[:],
            "judgements": self.rows("query", judged),
            "replayed": [a for a in self.rows("alerts") if a["session_id"].startswith("dead-")],
        }
