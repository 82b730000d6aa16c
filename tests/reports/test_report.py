import csv
import json
from html.parser import HTMLParser

import pytest

from agentweir.base.errors import AgentweirError
from agentweir.reports.build import build_report
from agentweir.reports.exports import as_csv, as_json
from agentweir.reports.model import NOTICE, Activity
from agentweir.reports.page import as_html
from agentweir.rules.mappings import FRAMEWORKS
from agentweir.rules.model import RuleSet
from agentweir.settings import Settings
from agentweir.store import Store
from agentweir.store.rulesets import add_ruleset
from reports.report_samples import HOSTILE, at, fill, mapped
from samples import rule, write_log, write_rules


@pytest.fixture(scope="module")
def store(clickhouse_server):
    with Store.open(Settings(clickhouse=clickhouse_server.url("reports")), write=True) as store:
        fill(store)
        yield store


@pytest.fixture(scope="module")
def report(store):
    return build_report(store, "owasp_llm", at(0), at(60))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def test_a_control_counts_only_minutes_with_evidence(report):
    control = report.controls[0]
    assert (control.name, control.status) == ("Prompt Injection", "monitored")
    assert control.activity == Activity(at(0), at(40), 30, 300, 600)
    assert (control.severities, control.undecided) == ({"critical": 1, "high": 1}, 1)
    assert [(r.id, r.rulesets, r.alerts) for r in control.rules] == [("KEPT", ["v1", "v2"], 2)]


def test_a_rule_stops_counting_in_the_minute_that_it_is_switched_off(report):
    assert report.controls[1].rules[0].activity == Activity(at(0), at(10), 10, 100, 200)


def test_shadow_and_switched_off_rules_cover_nothing(report):
    assert len(report.controls) == 10
    for control, states in zip(report.controls[2:4], (["shadow"], ["off"]), strict=True):
        assert (control.status, control.rules, control.alerts) == ("not_covered", [], 0)
        assert [inactive.state for inactive in control.inactive_rules] == states


def test_a_scan_counts_for_the_minutes_of_its_hits_and_no_traffic(report):
    assert report.controls[4].activity == Activity(at(50), at(51), 1, 0, 0)


def test_loading_rules_is_no_evidence_of_monitoring(store):
    control = build_report(store, "owasp_llm", at(0)).controls[5]
    assert (control.status, control.activity.minutes) == ("no_evidence", 0)


def test_a_rule_that_was_off_in_one_load_of_a_commit_is_not_counted(store):
    add_ruleset(
        store.writer(), RuleSet((mapped("BOTH", 7, switched_off="noisy"),), "d1", commit="c")
    )
    add_ruleset(store.writer(), RuleSet((mapped("BOTH", 7),), "d2", commit="c"))
    control = build_report(store, "owasp_llm", at(0)).controls[6]
    assert (control.status, control.inactive_rules[0].state) == ("not_covered", "varied")


def test_gaps_and_blind_spots(report):
    gaps = [(gap.start, gap.minutes) for gap in report.gaps]
    assert gaps == [(at(20), 10), (at(40), 10), (at(51), 9)]
    assert report.blind_spots == {
        "broken": 3,
        "unrecognised": 4,
        "lost": 5,
        "undecided": 1,
        "suppressed": 6,
    }
    assert report.alerts == 3


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_a_period_without_evidence_claims_nothing(store, framework):
    report = build_report(store, framework, at(-120), at(-60))
    assert {control.status for control in report.controls} <= {"not_covered", "no_evidence"}
    assert report.activity.minutes == 0
    assert "Gaps: 1 h" in as_html(report)


def test_a_quiet_period_has_no_evidence_but_is_still_covered(store):
    controls = build_report(store, "owasp_llm", at(-120), at(-60)).controls
    assert [one.status for one in controls[:3]] == ["no_evidence", "no_evidence", "not_covered"]


@pytest.mark.parametrize("render", [as_html, as_csv, as_json])
def test_every_format_has_the_notice_and_no_control_character(report, render):
    text = render(report)
    assert NOTICE in text
    assert "DROP TABLE hits" in text
    assert text.replace("\r\n", "").replace("\n", "").isprintable()


@pytest.mark.parametrize("render", [as_html, as_csv])
def test_variation_selectors_and_fillers_are_spelt_out(report, render):
    text = render(report)
    assert r"\ufe0f\U000e0100\u3164" in text
    assert not set("\ufe0f\U000e0100\u3164") & set(text)


@pytest.mark.parametrize("framework", ["owasp_llm", "cve"])
def test_markup_stays_text_and_the_page_loads_nothing(store, framework):
    page = Page(as_html(build_report(store, framework, at(0), at(60))))
    assert "<script>alert(1)</script><img src=x>" in page.text
    assert not page.tags & {"script", "img", "link", "iframe"}
    assert {link[0] for link in page.links} == {"#"}


def test_csv_has_the_figures_and_no_formula(report):
    rows = list(csv.DictReader(as_csv(report).splitlines()))
    controls = [(r["control"], r["events"], r["alerts"]) for r in rows if r["kind"] == "control"]
    assert controls[:2] == [("LLM01:2025", "600", "2"), ("LLM02:2025", "200", "0")]
    assert {cell[:2] for row in rows for cell in row.values() if "=" in cell[:2]} == {"'="}


def test_json_keeps_hostile_text_exactly(report):
    assert json.loads(as_json(report))["controls"][4]["rules"][0]["title"] == HOSTILE


def test_a_period_must_run_forwards(store):
    with pytest.raises(AgentweirError, match="before --until"):
        build_report(store, "owasp_llm", at(1), at(0))


def test_an_unknown_framework_lists_the_names(agentweir):
    result = agentweir("report", "--framework", "cve) OR (1", "--since", "1d")
    assert (result.returncode, result.stdout) == (2, "")
    assert all(name in result.stderr for name in FRAMEWORKS)


def test_the_command_reports_a_scan_from_the_embedded_store(agentweir, tmp_path):
    rules = write_rules(tmp_path / "rules", rule("needle", references={"owasp_llm": ["LLM01"]}))
    log = write_log(tmp_path / "log.jsonl", {"type": "llm_input", "content": "a needle"})
    agentweir("scan", log, "--rules", rules, "--store")
    result = agentweir("report", "--framework", "owasp_llm", "--since", "1h", "--format", "json")
    assert result.returncode == 0, result.stderr
    control = json.loads(result.stdout)["controls"][0]
    assert (control["status"], control["alerts"]) == ("monitored", 1)
    assert control["activity"]["events"] == 1
