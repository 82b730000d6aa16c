import json
import socket

import pytest
from ops.rig.guard import GuardProcess


@pytest.fixture(scope="session")
def no_kafka():
    """An address on loopback that refuses connections."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{unused.getsockname()[1]}"


@pytest.fixture
def start(tmp_path):
    """``start()`` gives a guard. Another with the same name is its restart."""
    guards = []

    def start(*options, name="guard", **settings):
        guards.append(GuardProcess(tmp_path / name, *options, **settings))
        return guards[-1]

    yield start
    for guard in guards:
        guard.kill()


@pytest.fixture
def rows(agentweir):
    def rows(store, sql):
        done = agentweir("query", "--format", "json", "--clickhouse", store, sql)
        return [tuple(json.loads(line).values()) for line in done.stdout.splitlines()]

    return rows
