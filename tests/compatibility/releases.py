"""Reads what a release wrote, from ``releases/COMMIT``, and puts it where agentweir can use it."""

import json
import shutil
from contextlib import closing, contextmanager
from pathlib import Path

import clickhouse_connect
import pytest
from aiokafka.errors import KafkaError

from samples import git, json_lines

FOLDER = Path(__file__).with_name("releases")
STATE_TOPICS = ("facts", "changelog")
PARTITIONS = 2
# State expires by the clock, a grace period after its lifetime, and rows by their table's TTL. With
# a century of each, the tests can load the release's own bytes whenever they run.
CENTURY_DAYS = 36_500


class Release:
    def __init__(self, folder):
        self.folder = folder
        self.group = f"logs-{folder.name}"
        """The workers' group, and their topic. Stored rows and messages name both."""

    def has(self, name):
        return (self.folder / name).exists()

    def text(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def rows(self, name):
        return json_lines(self.text(name))

    def records(self, name):
        return (self.folder / "logs" / name).read_bytes().splitlines()

    def rules_repository(self, place):
        """Copies the repository, and makes the git repository that it pins. Returns its folder."""
        upstream = shutil.copytree(self.folder / "upstream", place / "upstream")
        git(upstream, "init", "--quiet")
        git(upstream, "add", "--all")
        git(upstream, "commit", "--quiet", "--message=Add the rules")
        git(upstream, "tag", "v1")
        rules = shutil.copytree(self.folder / "rules", place / "rules")
        manifest = rules / "ruleset.yaml"
        manifest.write_text(manifest.read_text().replace("UPSTREAM_URL", upstream.as_uri()))
        return rules

    def store(self, place):
        """Makes the tables, rows and views again, without agentweir. Returns the store's folder."""
        with embedded_engine(place) as engine:
            engine.command("CREATE DATABASE agentweir")
            for statement in self.text("store/schema.sql").split(";\n")[:-1]:
                engine.command(statement)
            for file in (self.folder / "store").glob("*.jsonl"):
                if rows := json_lines(file.read_text(encoding="utf-8")):
                    # Named, so that the columns which the server fills keep their values too.
                    engine.command(
                        f"INSERT INTO agentweir.{file.stem} ({', '.join(rows[0])}) "
                        "SETTINGS insert_allow_materialized_columns = 1 "
                        f"FORMAT JSONEachRow {' '.join(map(json.dumps, rows))}"
                    )
        return place


_RECORDED = [*map(Release, sorted(FOLDER.iterdir()))]


def releases(having=".", lacking=None):
    """Those whose recording holds this file or folder, and not that one."""
    return [one for one in _RECORDED if one.has(having) and not (lacking and one.has(lacking))]


def only_releases(**files):
    """A mark that narrows the fixture ``release``. It takes the arguments of ``releases``."""
    chosen = releases(**files)
    assert chosen, files
    names = [one.folder.name for one in chosen]
    return pytest.mark.parametrize("release", chosen, ids=names, indirect=True)


@contextmanager
def embedded_engine(folder):
    with closing(clickhouse_connect.get_client(interface="chdb", path=str(folder))) as client:
        yield client


def expire_events(store):
    """Events go before their alerts do. Returns the store's folder."""
    with embedded_engine(store) as engine:
        engine.command("TRUNCATE TABLE agentweir.stored_events")
    return store


def is_done(broker, group):
    """Whether the records of the topic named like the group, and then their facts, are committed."""
    stages = {group: group, f"{group}.facts": f"{group}.state"}
    try:
        return set(stages) <= set(broker.topics()) and all(
            broker.committed(reader) == broker.size(name) for name, reader in stages.items()
        )
    except KafkaError as error:
        # A new broker has no coordinator for groups at first.
        if not error.retriable:
            raise
        return False


def published(broker, group):
    return [json.loads(message.value) for message in broker.messages(f"{group}.alerts")]
