import socket
import stat
import subprocess
import sys
from contextlib import ExitStack

import pytest
from ops.stack import ClickHouse, Kafka, MissingToolError
from ops.stack.__main__ import down, services_in, up
from ops.stack.service import _free_ports


@pytest.mark.server
def test_up_is_idempotent_and_starts_only_what_no_variable_names(tmp_path, monkeypatch):
    monkeypatch.setenv("AGENTWEIR_KAFKA", "broker.example:9092")
    kafka, clickhouse = services_in(tmp_path).values()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(ClickHouse, "usual_ports", [taken.getsockname()[1]])
        try:
            up(tmp_path)
            pid = clickhouse.pid
            assert pid is not None
            assert clickhouse.ports != ClickHouse.usual_ports
            assert not kafka.has_run
            assert stat.S_IMODE((tmp_path / "env").stat().st_mode) == 0o600
            assert (tmp_path / "env").read_text().splitlines() == [
                "export AGENTWEIR_KAFKA=broker.example:9092",
                f"export AGENTWEIR_CLICKHOUSE={clickhouse.setting}",
            ]
            up(tmp_path)
            assert clickhouse.pid == pid

            # A shell that has sourced the env file still gets its stack back.
            monkeypatch.setenv("AGENTWEIR_CLICKHOUSE", clickhouse.setting)
            clickhouse.kill()
            up(tmp_path)
            assert clickhouse.pid not in (None, pid)
        finally:
            down(tmp_path)
    assert clickhouse.pid is None
    assert not (tmp_path / "env").exists()


@pytest.mark.parametrize(("kind", "lost"), [(Kafka, 0), (Kafka, 1), (ClickHouse, 0)])
def test_a_server_whose_port_is_taken_while_it_starts_moves_to_another(start_service, kind, lost):
    taken = []

    class Overtaken(kind):
        def _prepare(self):
            if not taken:
                taken.append(self.ports[lost])
                neighbour.enter_context(socket.create_server(("127.0.0.1", *taken)))
            return super()._prepare()

    with ExitStack() as neighbour:
        server = start_service(Overtaken)
        assert taken[0] not in server.ports
        socket.create_connection(("127.0.0.1", server.ports[0])).close()
        server.kill()


def test_a_neighbour_that_probes_the_same_port_at_the_same_moment_keeps_it(monkeypatch):
    with socket.socket() as neighbour:
        neighbour.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        neighbour.bind(("127.0.0.1", 0))
        wanted, listen = neighbour.getsockname()[1], socket.socket.listen

        def after_the_neighbour(probe, *backlog):
            listen(neighbour)
            listen(probe, *backlog)

        monkeypatch.setattr(socket.socket, "listen", after_the_neighbour)
        assert _free_ports([wanted]) != [wanted]


def test_a_process_that_reuses_the_pid_is_left_alone(tmp_path):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        (tmp_path / "pid").write_text(str(bystander.pid))
        Kafka(tmp_path).stop()
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_missing_java_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingToolError, match="Java 17"):
        Kafka(tmp_path).start()


def test_missing_maven_is_named(tmp_path, monkeypatch):
    java = tmp_path / "java"
    java.write_text("#!/bin/sh\necho 'openjdk version \"21.0.1\"' >&2\n")
    java.chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("AGENTWEIR_CACHE", str(tmp_path / "cache"))
    with pytest.raises(MissingToolError, match="Maven"):
        Kafka(tmp_path).start()
