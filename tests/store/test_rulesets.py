import json

from store_samples import alert, rule

from agentweir.patterns.model import Pattern
from agentweir.repository.loader import load_rules
from agentweir.rules.model import RuleSet, TextCondition
from agentweir.rules.tuner import reference
from agentweir.store import Store
from agentweir.store.hits import add_hits
from agentweir.store.rulesets import add_ruleset
from agentweir.store.stored_rules import stale_tuning
from samples import rule as written_rule
from samples import write_repository


def test_an_alert_joins_the_rule_as_it_was(store):
    add_ruleset(store.writer(), RuleSet((rule(), rule("TEST-2")), "v1"))
    add_ruleset(
        store.writer(), RuleSet((rule(severity="low", shadow=True), rule("TEST-2")), "d2", "c2")
    )
    add_hits(store.writer(), [alert(1, ruleset="v1"), alert(2, ruleset="c2")])
    rows = store.query(
        "SELECT digest, state, rules.severity AS severity, definition "
        "FROM alerts JOIN rules USING (ruleset, rule_id) ORDER BY alert_id"
    )
    assert [(row["digest"], row["state"], row["severity"]) for row in rows] == [
        ("v1", "active", "high"),
        ("d2", "shadow", "low"),
    ]
    assert json.loads(rows[0]["definition"]) == rule().definition
    assert store.query("SELECT count() AS n FROM rule_definitions") == [{"n": 3}]


def test_tuning_alone_makes_a_new_definition(store):
    condition = TextCondition("0", "content", (Pattern("a+"), Pattern("b+")))
    for version, off in (("v1", frozenset()), ("v2", frozenset({"0"}))):
        add_ruleset(
            store.writer(),
            RuleSet((rule(conditions=(condition,), logic="0", conditions_off=off),), version),
        )
    rows = store.query("SELECT rule_conditions[1] AS first FROM rules ORDER BY ruleset")
    assert [row["first"]["is_off"] for row in rows] == [False, True]
    assert rows[0]["first"]["test"] == "a+\nb+"
    assert rows[0]["first"]["reference"] == reference(condition)


def test_loading_again_doubles_nothing(store):
    for digest in ("d1", "d1", "d2"):
        add_ruleset(store.writer(), RuleSet((rule(title=digest),), digest, "same-commit"))
    assert store.query("SELECT ruleset, title FROM rules") == [
        {"ruleset": "same-commit", "title": "d2"}
    ]


def test_mappings_keep_their_strength_and_context(store):
    add_ruleset(store.writer(), RuleSet((rule(),), "v1"))
    rows = store.query(
        "SELECT id, strength, context, name, tactics "
        "FROM rule_mappings JOIN framework_entries USING (framework, id) ORDER BY id"
    )
    assert [tuple(row.values()) for row in rows] == [
        ("15", "primary", "Resists manipulation", "Accuracy, robustness and cybersecurity", []),
        ("AML.T0051", "", "", "LLM Prompt Injection", ["Execution"]),
    ]


def test_a_sub_technique_takes_its_parents_name_and_tactics(store):
    assert store.query(
        "SELECT name, tactics FROM framework_entries WHERE id = 'AML.T0051.001'"
    ) == [{"name": "LLM Prompt Injection: Indirect", "tactics": ["Execution"]}]
    untied = "SELECT id FROM framework_entries WHERE framework = 'mitre_atlas' AND empty(tactics)"
    assert {row["id"][:6] for row in store.query(untied)} == {"AML.CS"}


def test_a_writer_renews_a_name_that_has_changed(admin, settings):
    admin.insert("framework_names", [{"framework": "eu_ai_act", "id": "14", "name": "Old"}])
    with Store.open(settings, write=True) as store:
        names = store.query("SELECT name FROM framework_entries WHERE id = '14'")
    assert names == [{"name": "Human oversight"}]


def test_stale_tuning_names_its_rule_even_in_the_rows_of_an_earlier_release(store, admin, tmp_path):
    tuning = [
        {"rule": "GONE", "severity": "low"},
        {"conditions_off": "9@00000000", "written_for": "00000000", "sample": 1},
    ]
    rules = load_rules(write_repository(tmp_path, written_rule("needle"), tuning=tuning))
    add_ruleset(store.writer(), rules)
    rows = admin.select("SELECT file, line, message FROM stale_tuning")
    admin.insert("stale_tuning", [row | {"digest": "earlier"} for row in rows])
    for digest in (rules.digest, "earlier"):
        named = [problem.rule_id for problem in stale_tuning(store.reader(), digest)]
        assert named == ["GONE", "T-1", "T-1", "T-1"]
