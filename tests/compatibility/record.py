"""Has a release write its rules repositories, a store and its topics into ``releases/COMMIT``.

    PYTHONPATH=.:tests python -m compatibility.record COMMIT [--agentweir PROGRAM]

It installs the commit into a temporary environment, unless --agentweir names that release's
program, and starts a Kafka of its own. The tests then cover the new folder too. It can record
c781094 and later releases.

The only changes to what the release wrote: the temporary folder is named /srv, the machine is named
"host", and one hit is copied so that the release has a duplicate to mark.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ops.stack import Kafka

from agentweir.base.paths import cache_folder
from compatibility import record_rules, record_store, record_topics, scenario, scenario_sessions
from compatibility.deployment import Deployment, Webhook
from compatibility.record_files import make_anonymous, write
from compatibility.releases import CENTURY_DAYS, FOLDER, Release
from judge_support import MockJudge
from kafka_support import Broker
from samples import git

CHECKOUT = Path(__file__).resolve().parents[2]


def install(commit, scratch):
    source, environment = scratch / "source", scratch / "venv"
    git(CHECKOUT, "archive", f"--output={scratch / 'source.tar'}", commit)
    shutil.unpack_archive(scratch / "source.tar", source)
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    pip = [environment / "bin/pip", "install", "--quiet", "-c", "constraints.txt", ".[embedded]"]
    subprocess.run(pip, cwd=source, check=True)
    return environment / "bin/agentweir"


def record(old, release, shared_cache):
    logs = scenario.LOGS | scenario_sessions.LOGS | scenario_sessions.UNFINISHED
    for name, text in logs.items():
        write(release.folder / "logs" / name, text)
    record_rules.record_small_repository(old, release)
    record_rules.record_team_repository(old, release, shared_cache)
    record_store.scan_sessions(old, release)
    record_topics.record_state(old, release)
    record_topics.stream_sessions(old, release)
    # The store and the topics are recorded at one moment, as an upgrade finds them.
    record_topics.record_unfinished_work(old, release)
    record_store.record_store(old, release)
    record_topics.record_next_worker(old, release)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("commit")
    parser.add_argument("--agentweir", type=Path, help="that release's program, if it is installed")
    parser.add_argument("--into", type=Path, default=FOLDER, help="in place of releases/")
    options = parser.parse_args()
    commit = git(CHECKOUT, "rev-parse", "--short=7", f"{options.commit}^{{commit}}")
    shared_cache = cache_folder().resolve()
    # With PYTHONPATH, the release's program could run this checkout's code.
    for name in [name for name in os.environ if name.startswith(("AGENTWEIR_", "PYTHONPATH"))]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as temporary, MockJudge() as judge, Webhook() as webhook:
        scratch = Path(temporary).resolve()
        program = options.agentweir.absolute() if options.agentweir else install(commit, scratch)
        release = Release(scratch / commit)
        (scratch / "kafka").mkdir()
        kafka = Kafka(scratch / "kafka")
        settings = dict.fromkeys(("retention_days", "event_retention_days"), CENTURY_DAYS)
        settings["cache"] = scratch / "cache"
        try:
            broker = Broker(kafka.start().setting)
            old = Deployment([program], scratch, broker, release.group, judge, webhook, **settings)
            record(old, release, shared_cache)
        finally:
            kafka.kill()
        make_anonymous(release.folder, scratch)
        shutil.rmtree(options.into / commit, ignore_errors=True)
        shutil.copytree(release.folder, options.into / commit)


if __name__ == "__main__":
    main()
