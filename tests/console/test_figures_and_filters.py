"""Each figure opens what it counts, and what a person types is forgiven."""

import csv
import re
from datetime import timedelta

import pytest

from agentweir.rules.model import RuleSet
from agentweir.settings import Settings
from agentweir.store import Store
from agentweir.store.hits import add_hits
from agentweir.store.rulesets import add_ruleset
from console.console_browsing import found, get, words
from store.store_samples import NOW, alert, rule

ODD = "=a;+b\n\u200b\U000e0041 the match\t; tail"


@pytest.fixture(scope="module")
def url(console, tmp_path_factory):
    place = str(tmp_path_factory.mktemp("figures") / "store")
    edge = NOW.replace(minute=0, second=0, microsecond=0) - timedelta(hours=2)
    # On both sides of a bar's edge, and just before the period, within its first bar.
    times = (NOW, edge, edge - timedelta(microseconds=1), NOW - timedelta(hours=24, seconds=1))
    alerts = [
        alert(
            n,
            detected_at=times[n % 4],
            severity=("low", "high", "critical")[n % 3],
            agent_id=("bot", "Bot", "bot ", "other", "other")[n % 5],
            session_id=("", "s", "S", "t", "t", "t", "t")[n % 7],
        )
        for n in range(80)
    ]
    alerts.append(alert(99, rule_id="TEST-2", title="Stolen Keys", evidence=ODD, match_start=9, match_end=18))  # fmt: skip
    alerts.append(alert(98, detected_at=NOW - timedelta(hours=23, minutes=50), severity="high"))
    with Store.open(Settings(clickhouse=place), write=True) as store:
        off = rule("TEST-2", title="Stolen Keys", description="A leak.", switched_off="draft")
        add_ruleset(store.writer(), RuleSet((rule(), off), "v1"))
        add_hits(store.writer(), alerts)
    with console(place) as url:
        yield url


@pytest.mark.parametrize(
    ("path", "figure", "least"),
    [
        ("/overview", r'class="tile \w+" href="(.*?)">.*?<b>(\d+)', 5),
        ("/overview", r'href="([^"]*)"><rect [^>]*><title>.*?: (\d+) ', 10),
        ("/overview", r'class="rank" href="(.*?)".*?<b>(\d+)', 7),
        ("/alerts?group=session", r'class="number"><a href="(.*?)">(\d+)', 5),
        ("/alerts?group=both&agent=BOT", r'class="number"><a href="(.*?)">(\d+)', 4),
        ("/alerts?group=rule&agent=Bot&exact=agent", r'class="number"><a href="(.*?)">(\d+)', 1),
        ("/rules", r'class="number"><a href="(.*?)">(\d+)', 2),
        ("/", r'class="tile \w+" href="(.*?)">.*?<b[^>]*>(\d+)', 5),
        ("/?q=other", r'class="tile \w+" href="(.*?)">.*?<b[^>]*>(\d+)', 5),
    ],
)
def test_a_figure_opens_what_it_counts(url, path, figure, least):
    figures = re.findall(figure, get(url, path), re.DOTALL)
    assert len(figures) >= least
    assert [(link, found(url, link)) for link, _ in figures] == [(link, int(n)) for link, n in figures]  # fmt: skip


def test_paging_holds_the_list_still_and_no_other_page(url):
    second = get(url, re.search(r'href="([^"]*)">Next', get(url, "/alerts", since="7d"))[1])
    links = re.findall(r'href="([^"]*)"', second)
    assert {"/overview?since=7d", "/alerts?since=7d", "/alerts?since=24h"} <= {*links}
    assert [link for link in links if "as_of" in link and "alerts.csv" not in link] == []
    past = get(url, "/alerts", since="7d", until="1h")
    assert 'href="/overview"' in past
    assert "Back to now" in past


def test_filters_forgive_case_and_spaces(url):
    each = [found(url, "/alerts", agent=name, exact=1) for name in ("bot", "Bot", "bot ")]
    assert found(url, "/alerts", agent="  BOT") == sum(each) > max(each)
    assert found(url, "/alerts", rule="test-2 ", severity=" High", since=" 24H ", user=" ") == 1
    assert "Stolen Keys" in get(url, "/rule", id=" test-2")


@pytest.mark.parametrize(
    ("path", "search", "total"),
    [
        ("/alerts", "  KEYS  match ", 1),
        ("/alerts", '"keys stolen"', 0),
        ("/alerts", '"stolen keys" test-2 support-bot', 1),
        ("/alerts", "%", 0),
        ("/rules", "LEAK keys", 1),
        ("/rules", "aml.t0051", 2),
        ("/rules", "nowhere", 0),
        ("/", " STOLEN ", 1),
    ],
)
def test_search(url, path, search, total):
    assert found(url, path, q=search) == total


@pytest.mark.parametrize("path", ["/", "/alerts", "/rules"])
def test_a_bad_date_keeps_the_form(url, path):
    page = get(url, path, 400, since="yesterday", q="my words")
    assert 'name="q" value="my words"' in page
    assert "'yesterday' is neither an age" in words(page)


def test_the_offsets_of_an_export_fit_its_text(url):
    (row,) = csv.DictReader(get(url, "/alerts.csv", rule="TEST-2").splitlines())
    assert row["evidence"].startswith("'=a;'+b\\n")
    assert row["evidence"][int(row["match_start"]) : int(row["match_end"])] == "the match"
