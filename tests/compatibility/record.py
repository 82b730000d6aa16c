"""Has a release write a rules repository, a store and a worker's state into ``releases/COMMIT``.

    PYTHONPATH=.:tests python -m compatibility.record COMMIT [--agentweir PROGRAM]

It installs the commit into a temporary environment, unless --agentweir names that release's
program, and starts a Kafka of its own. The tests then cover the new folder too.

The only change to what the release wrote: the store's rows name the temporary folder as /srv, and
the machine as "host".
"""

import argparse
import base64
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from graphlib import TopologicalSorter
from pathlib import Path

import yaml
from ops.stack import Kafka

from compatibility import scenario
from compatibility.releases import (
    FOLDER,
    PARTITIONS,
    STATE_TOPICS,
    Release,
    embedded_engine,
    is_done,
    published,
)
from kafka_support import Broker
from samples import git, json_lines
from worker.conftest import WorkerProcess

CHECKOUT = Path(__file__).resolve().parents[2]
GROUP = "logs"
# State expires by the clock, a grace period after its lifetime, and rows by their table's TTL. With
# a century of each, the tests can load the release's own bytes whenever they run.
CENTURY_DAYS = 36_500


def install(commit, scratch):
    source, environment = scratch / "source", scratch / "venv"
    git(CHECKOUT, "archive", f"--output={scratch / 'source.tar'}", commit)
    shutil.unpack_archive(scratch / "source.tar", source)
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    pip = [environment / "bin/pip", "install", "--quiet", "-c", "constraints.txt", ".[embedded]"]
    subprocess.run(pip, cwd=source, check=True)
    return environment / "bin/agentweir"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def write_yaml(path, document):
    write(path, yaml.safe_dump(document, sort_keys=False))


def write_rows(path, rows):
    write(path, "".join(json.dumps(row) + "\n" for row in rows))


class Recorder:
    def __init__(self, program, scratch, folder):
        self.program, self.scratch, self.folder = program, scratch, folder
        self.release = Release(folder)

    def run(self, *args, input="", status=0):
        result = subprocess.run(
            [self.program, *args], input=input, cwd=self.scratch, capture_output=True, text=True
        )
        assert result.returncode == status, result.stderr
        return result.stdout

    def record_rules(self):
        for name, text in scenario.LOGS.items():
            write(self.folder / "logs" / name, text)
        for name, rule in scenario.UPSTREAM_RULES.items():
            write_yaml(self.folder / f"upstream/rules/{name}.yaml", rule)
        for name, rule in scenario.LOCAL_RULES.items():
            write_yaml(self.folder / f"rules/local/{name}.yaml", rule)
        write_yaml(self.folder / "rules/ruleset.yaml", scenario.MANIFEST)
        rules = self.release.rules_repository(self.scratch)
        os.environ["AGENTWEIR_RULES"] = str(rules)
        self.run("rules", "pull")
        shutil.copy(rules / "ruleset.lock", self.folder / "rules")
        shown = {
            name: json.loads(self.run("rules", "show", name, "--format", "json"))
            for name in scenario.UPSTREAM_RULES | scenario.LOCAL_RULES
        }
        for root in (rules, self.folder / "rules"):
            write_yaml(root / "tuning/team.yaml", scenario.tuning(shown))
        write(self.folder / "printed/rules.jsonl", self.run("rules", "list", "--format", "json"))
        prompts = scenario.LOGS["prompts.jsonl"]
        alerts = self.run("scan", "-", "--store", "--format", "json", input=prompts, status=1)
        write(self.folder / "printed/scan.jsonl", alerts)

    @contextmanager
    def worker(self, name, grace_seconds):
        env = {"AGENTWEIR_TRACE_GRACE_SECONDS": str(grace_seconds)}
        worker = WorkerProcess([self.program, "worker"], env, self.scratch / name)
        try:
            yield worker
            assert worker.stop() == 0, worker.log
        finally:
            worker.stop(signal.SIGKILL)

    def record_state(self, broker):
        broker.create(GROUP, PARTITIONS)
        broker.send(GROUP, *self.release.records("before.jsonl"), partition=0)
        with self.worker("first", grace_seconds=CENTURY_DAYS * 86_400) as worker:
            worker.wait_until(lambda: is_done(broker, GROUP))
        for name in STATE_TOPICS:
            messages = sorted(broker.messages(f"{GROUP}.{name}"), key=lambda m: m.partition)
            write_rows(self.folder / f"state/{name}.jsonl", map(_as_row, messages))

        earlier = published(broker, GROUP)
        broker.send(GROUP, *self.release.records("after.jsonl"), partition=0)
        with self.worker("second", grace_seconds=0) as worker:
            worker.wait_until(lambda: is_done(broker, GROUP))
            worker.wait_until(
                lambda: any(a["rule_id"] == "TRACE" for a in published(broker, GROUP))
            )
        finished = [alert for alert in published(broker, GROUP) if alert not in earlier]
        write_rows(self.folder / "printed/finished.jsonl", finished)

    def record_store(self):
        for status in ("alert", "shadow", "undecided"):
            listed = self.run("alerts", "--status", status, "--format", "json")
            write(self.folder / f"printed/{status}.jsonl", listed)
        report = self.run("report", "--framework", "owasp_llm", "--since", "1d", "--format", "json")
        write(self.folder / "printed/report.json", report)
        with embedded_engine(self.scratch / "store") as engine:
            schema = dict(
                engine.query(
                    "SELECT name, formatQuery(create_table_query) FROM system.tables "
                    "WHERE database = 'agentweir' ORDER BY name"
                ).result_rows
            )
            views = [name for name, sql in schema.items() if sql.startswith("CREATE VIEW")]
            for table in schema.keys() - views:
                rows = engine.raw_query(
                    f"SELECT * FROM agentweir.{table}",
                    settings={"asterisk_include_materialized_columns": 1},
                    fmt="JSONEachRow",
                )
                write_rows(self.folder / f"store/{table}.jsonl", self._anonymous(rows.decode()))
        # The first name in a statement is its own. A view must come after the others.
        reads = {name: re.findall(r"agentweir\.(\w+)", sql)[1:] for name, sql in schema.items()}
        statements = (f"{schema[name]};\n" for name in TopologicalSorter(reads).static_order())
        write(self.folder / "store/schema.sql", "".join(statements))
        counts = " UNION ALL ".join(
            f"SELECT '{v}' AS view, count() AS rows FROM {v}" for v in views
        )
        write(self.folder / "printed/views.jsonl", self.run("query", counts, "--format", "json"))

    def _anonymous(self, lines):
        for row in json_lines(lines):
            text = json.dumps(row).replace(str(self.scratch), "/srv")
            yield json.loads(text.replace(f'"{socket.gethostname()}:', '"host:'))


def _as_row(message):
    key, value = (base64.b64encode(data).decode() if data else None for data in (message.key, message.value))  # fmt: skip
    return {"partition": message.partition, "key": key, "value": value}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("commit")
    parser.add_argument("--agentweir", type=Path, help="that release's program, if it is installed")
    parser.add_argument("--into", type=Path, default=FOLDER, help="in place of releases/")
    options = parser.parse_args()
    commit = git(CHECKOUT, "rev-parse", "--short=7", f"{options.commit}^{{commit}}")
    # With PYTHONPATH, the release's program could run this checkout's code.
    for name in [name for name in os.environ if name.startswith(("AGENTWEIR_", "PYTHONPATH"))]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary).resolve()
        program = options.agentweir.absolute() if options.agentweir else install(commit, scratch)
        (scratch / "kafka").mkdir()
        kafka = Kafka(scratch / "kafka")
        try:
            settings = {
                "kafka": kafka.start().setting,
                "cache": scratch / "cache",
                "clickhouse": scratch / "store",
                "retention_days": CENTURY_DAYS,
                "rules_local_sources": True,
                "topics": GROUP,
                "group": GROUP,
                "alerts_topic": f"{GROUP}.alerts",
                "partitions": PARTITIONS,
                "metrics": "off",
            }
            os.environ |= {f"AGENTWEIR_{key.upper()}": str(v) for key, v in settings.items()}
            recorder = Recorder(program, scratch, scratch / "recorded")
            recorder.record_rules()
            recorder.record_state(Broker(kafka.setting))
            recorder.record_store()
        finally:
            kafka.kill()
        shutil.rmtree(options.into / commit, ignore_errors=True)
        shutil.copytree(recorder.folder, options.into / commit)


if __name__ == "__main__":
    main()
