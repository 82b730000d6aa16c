"""Alerts and rules that cite an entry by its old id, by its new one, and by both."""

from datetime import timedelta

import pytest
from store_samples import NOW, alert, rule

from agentweir.reports.build import build_report
from agentweir.reports.exports import as_csv
from agentweir.reports.page import as_html
from agentweir.rules.model import FrameworkEntry, RuleSet
from agentweir.store import AlertFilter, stored_rules
from agentweir.store.alerts import latest_alerts
from agentweir.store.hits import add_hits
from agentweir.store.rulesets import add_ruleset
from agentweir.store.time_range import TimeRange

CITED = {
    "OLD": {"owasp_llm": ("LLM06:2025",), "mitre_atlas": ("AML.T0057",)},
    "NEW": {"owasp_llm": ("LLM03:2026",), "mitre_atlas": ("AML.T0085.002",)},
    "BOTH": {"owasp_llm": ("LLM06:2025", "LLM03:2026"), "mitre_atlas": ("AML.T0056", "AML.T0085")},
    "OTHER": {"owasp_llm": ("LLM03:2025",), "mitre_atlas": ("AML.T0024.000",)},
    "LATE": {"owasp_llm": ("LLM08:2026",), "mitre_atlas": ()},
}
SINCE = NOW - timedelta(hours=1)


@pytest.fixture
def filled(store):
    rules = [
        rule(name, mappings=tuple(FrameworkEntry(of, one) for of in ids for one in ids[of]))
        for name, ids in CITED.items()
    ]
    add_ruleset(store.writer(), RuleSet(tuple(rules), "v1"))
    add_hits(
        store.writer(), [alert(n, rule_id=name, **CITED[name]) for n, name in enumerate(CITED)]
    )
    return store


def test_either_id_finds_the_alerts_and_rules_of_both(filled):
    expected = {
        ("owasp_llm", "LLM06:2025"): {"OLD", "NEW", "BOTH"},
        ("owasp_llm", "LLM03:2026"): {"OLD", "NEW", "BOTH"},
        ("owasp_llm", "LLM04:2026"): {"OTHER"},
        ("owasp_llm", "LLM06:2026"): set(),
        ("mitre_atlas", "AML.T0057"): {"OLD", "NEW"},
        ("mitre_atlas", "AML.T0085"): {"OLD", "NEW", "BOTH"},
        ("mitre_atlas", "AML.T0085.003"): {"BOTH"},
        ("mitre_atlas", "AML.T0137"): {"OTHER"},
        ("mitre_atlas", "AML.T0024"): {"OTHER"},
    }
    for (framework, entry), names in expected.items():
        alerts = latest_alerts(filled.reader(), AlertFilter(framework=framework, entry=entry), 9)
        wanted = stored_rules.RuleFilter(framework, entry)
        rules = stored_rules.current_rules(filled.reader(), TimeRange(SINCE, NOW), wanted)
        assert {one.rule_id for one in alerts} == {one.rule_id for one in rules} == names, entry
        assert all(getattr(one, framework) == CITED[one.rule_id][framework] for one in alerts)


def test_a_report_keeps_the_cited_ids_and_shows_no_false_gap(filled):
    report = build_report(filled, "owasp_llm", SINCE)
    controls = {one.id: (one.alerts, one.new_id) for one in report.controls}
    assert controls["LLM06:2025"] == (3, "LLM03:2026")
    assert {key: value for key, value in controls.items() if key.endswith("2026")} == {
        "LLM03:2026": (3, ""),
        "LLM08:2026": (1, ""),
    }
    assert "LLM07:2025" not in controls
    assert len(controls) == 11
    assert all("now LLM03:2026" in render(report) for render in (as_csv, as_html))


def test_a_report_by_current_ids_joins_old_and_new(filled):
    controls = build_report(filled, "owasp_llm", SINCE, current_ids=True).controls
    assert [one.id for one in controls] == [f"LLM{number:02}:2026" for number in range(1, 11)]
    agency = controls[2]
    assert (agency.name, agency.status, agency.alerts) == ("Excessive Agency", "monitored", 3)
    assert [(one.id, one.rulesets) for one in agency.rules] == [
        (name, ["v1"]) for name in ("BOTH", "NEW", "OLD")
    ]


@pytest.mark.parametrize("current_ids", [False, True])
def test_a_technique_counts_what_has_moved_into_it_and_not_what_has_left(filled, current_ids):
    report = build_report(filled, "mitre_atlas", SINCE, current_ids=current_ids)
    counts = {one.id: (one.alerts, len(one.rules)) for one in report.main_controls if one.rules}
    assert counts == {"AML.T0085": (3, 3), "AML.T0137": (1, 1)}
    assert len(report.main_controls) == 137
