"""The console and `agentweir alerts` on one store, without a browser."""

import csv
import re
from datetime import timedelta
from urllib.parse import urlencode

import pytest
import urllib3
from typer.testing import CliRunner

from agentweir.cli.store import commands
from agentweir.settings import Settings
from agentweir.store import Store
from agentweir.store.hits import add_hits
from samples import json_lines
from store.store_samples import NOW, alert

HIDDEN = "a\ufe0fb\U000e0100c\u3164d"
FILTERS = [
    {},
    {"since": "90m"},
    {"rule": "TEST-2"},
    {"severity": "high"},
    {"session": "s' OR 1=1 --"},
    {"agent": "coder"},
    {"user": "o'brien@example.com"},
    {"server": "notes"},
    {"status": "shadow"},
    {"status": "undecided", "severity": "medium"},
    {"rule": "TEST-1", "agent": "coder", "since": "150m"},
]


def varied(number):
    """Many have the same times, so that both must also break ties alike."""
    return alert(
        number,
        detected_at=NOW - timedelta(hours=number % 4),
        status=("alert", "alert", "alert", "shadow", "undecided")[number % 5],
        severity=("low", "high", "critical")[number % 3],
        rule_id=f"TEST-{1 + (number % 7 < 3)}",
        agent_id="coder" if number % 11 < 4 else "support-bot",
        user_id="o'brien@example.com" if number % 17 < 5 else "",
        server="notes" if number % 19 < 5 else "web",
        session_id="s' OR 1=1 --" if number % 13 < 4 else "s1",
    )


@pytest.fixture(scope="module")
def place(clickhouse_server):
    url = clickhouse_server.url("like_the_command_line")
    hidden = dict.fromkeys(("evidence", "title", "agent_id"), HIDDEN)
    with Store.open(Settings(clickhouse=url), write=True) as store:
        add_hits(
            store.writer(), [*map(varied, range(120)), alert(999, session_id="hidden", **hidden)]
        )
    return url


@pytest.fixture(scope="module")
def get(console, place):
    with console(place) as url:
        yield lambda path, **query: urllib3.request("GET", f"{url}{path}?{urlencode(query)}").data.decode()  # fmt: skip


@pytest.mark.parametrize("filters", FILTERS, ids=urlencode)
def test_the_same_filters_give_the_same_alerts(place, get, filters):
    def listed(limit):
        flags = [f"--{name}={value}" for name, value in filters.items()]
        arguments = ["alerts", "--clickhouse", place, "--format=json", f"--limit={limit}", *flags]
        printed = CliRunner().invoke(commands, arguments, catch_exceptions=False).stdout
        return [row["alert_id"] for row in reversed(json_lines(printed))]

    everything, page = listed(1000), get("/alerts", **filters)
    assert 0 < len(everything) < 73 if filters else len(everything) == 73
    assert f">{len(everything)} found" in page
    assert re.findall(r"/alert\?id=(\w+)", page) == listed(50)
    exported = csv.DictReader(get("/alerts.csv", **filters).splitlines())
    assert [row["alert_id"] for row in exported] == everything


def test_variation_selectors_and_fillers_are_spelt_out(get):
    pages = get("/alerts", session="hidden"), get("/session", id="hidden"), get("/alert", id=alert(999).alert_id)  # fmt: skip
    for text in (*pages, get("/"), get("/overview"), get("/alerts.csv", session="hidden")):
        assert r"a\ufe0fb\U000e0100c\u3164d" in text
        assert not set("\ufe0f\U000e0100\u3164") & set(text)
    for page in pages:
        assert re.findall('class="invisible">(.*?)<', page) == ["U+FE0F", "U+E0100", "U+3164"]
