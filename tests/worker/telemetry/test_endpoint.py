"""Where the worker's HTTP endpoint listens."""

import http.client
import socket

import pytest

from agentweir.base.errors import AgentweirError
from agentweir.settings import load_settings
from agentweir.worker.telemetry import endpoint
from agentweir.worker.telemetry.endpoint import Response, serving


@pytest.fixture
def taken(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        address = f"127.0.0.1:{other.getsockname()[1]}"
        monkeypatch.setattr(endpoint, "DEFAULT_ADDRESS", address)
        yield address


def test_it_serves_its_routes_and_no_other(caplog):
    caplog.set_level("INFO", "agentweir")
    with serving("127.0.0.1:0", {"/hello": lambda: Response(b"hi")}):
        for path, expected in [("/hello?x=1", (200, b"hi")), ("/", (404, b"not found\n"))]:
            client = http.client.HTTPConnection(caplog.messages[0].split("/")[2])
            client.request("GET", path)
            answer = client.getresponse()
            assert (answer.status, answer.read()) == expected


def test_only_an_explicit_address_must_be_free(taken, caplog):
    with serving("off", {}):
        assert caplog.messages == []
    with serving(None, {}):
        assert "going on without them" in caplog.text
    with (
        pytest.raises(AgentweirError, match=f"cannot serve metrics on {taken}"),
        serving(taken, {}),
    ):
        pass


@pytest.mark.parametrize("setting", ["9464", ":9464", "localhost:70000", "localhost:http"])
def test_a_malformed_address_is_refused(setting):
    with pytest.raises(AgentweirError, match="--metrics: expected HOST:PORT or off"):
        load_settings(metrics=setting)
