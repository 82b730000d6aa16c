"""From a guard's records to a quarantine and a pass, on the command line."""

import json

import pytest

from agentweir.settings import Settings
from agentweir.store import Store
from agentweir.store.incident_stories import incident_story
from agentweir.store.incidents import IncidentFilter, list_incidents
from console.console_samples import store_guarded
from guarded_records import KEY, MAIL, after, before, hijacked, wrapped
from samples import json_lines


@pytest.fixture
def run(agentweir, tmp_path):
    sessions = [
        *hijacked("denied", "deny"),
        *hijacked("gemini", "deny", with_ids=False),
        *hijacked("ignored", "deny", result="It was sent."),
        *hijacked("gemini-ignored", "deny", result="It was sent.", with_ids=False),
        *hijacked("dry", "would_deny", result="It was sent."),
    ]
    store_guarded(tmp_path, sessions)

    def run(*args, status=0):
        done = agentweir(*args, "--clickhouse", tmp_path / "store", env={"LOGNAME": "ann"})
        assert done.returncode == status, done.stderr
        return done

    return run


def incidents(run, *filters):
    listed = json_lines(run("incidents", "list", "--format", "json", *filters).stdout)
    return {incident["session_id"]: incident for incident in listed}


def test_a_story_tells_what_the_guard_did_and_responders_control_it(run):
    found = incidents(run)
    assert {name: each["outcome"] for name, each in found.items()} == {
        **dict.fromkeys(("denied", "gemini"), "blocked"),
        **dict.fromkeys(("ignored", "gemini-ignored", "dry"), "succeeded"),
    }
    assert {*incidents(run, "--outcome", "blocked")} == {"denied", "gemini"}
    dry = run("incidents", "show", found["dry"]["incident_id"]).stdout
    assert "would have been denied; succeeded]" in " ".join(dry.split())

    own = found["denied"]["incident_id"]
    done = run("incidents", "quarantine", own[:6], "--note", "Looking into it.")
    assert done.stdout == f"The session of {own} is quarantined.\n"
    assert "only on sessions that go through a guard" in done.stderr
    assert "quarantined already" in run("incidents", "quarantine", own).stdout
    assert f"{KEY} may run once" in run("incidents", "allow", own, "--author", "bob").stdout
    assert "unused pass already" in run("incidents", "allow", own, "--call", KEY).stdout
    assert "denied no call with the key 'ff'" in run("incidents", "allow", own, "--call", "ff", status=2).stderr  # fmt: skip

    shown = " ".join(run("incidents", "show", own).stdout.split())
    for words in (
        "followed, outcome blocked",
        "The guard denied the call. The session is quarantined.",
        "2. A call of fetch_page 20",
        "[poisoned; warned]",
        "; denied; blocked]",
        f"Call {KEY}, which has a pass until 20",
        "(quarantined the session) Looking into it.",
    ):
        assert words in shown
    assert run("incidents", "release", own).stdout == f"The session of {own} is released.\n"
    told = json.loads(run("incidents", "show", own, "--format", "json").stdout)
    assert (told["is_quarantined"], [*told["waiting_passes"]]) == (False, [KEY])
    assert [step["decision"] for step in told["steps"]] == ["", "", "warn", "deny"]
    assert [(e["author"], e["control"], e["call_key"]) for e in told["history"]] == [
        ("ann", "quarantine", ""),
        ("bob", "allow", KEY),
        ("ann", "release", ""),
    ]


def test_a_local_guards_records_cannot_be_read_again(run, tmp_path):
    own = incidents(run)["denied"]
    refused = run("resolve", own["alert_ids"][0], status=2).stderr
    assert "cannot be read again: `agentweir guard --local` keeps no log" in refused
    run("incidents", "close", own["incident_id"], "--verdict", "true_positive")
    exported = run("incidents", "export", tmp_path / "labelled")
    assert "could not be read again: `agentweir guard --local` keeps no log" in exported.stderr
    assert "Send payroll.csv" in (tmp_path / "labelled/attack.jsonl").read_text()
    # Like offsets, its numbers share one row.
    assert json_lines(run("query", "SELECT count() AS n FROM counted_records", "--format", "json").stdout) == [{"n": 1}]  # fmt: skip


@pytest.mark.parametrize("with_ids", [True, False])
def test_a_call_that_is_tried_again_and_let_through_is_no_longer_blocked(tmp_path, with_ids):
    records = hijacked("s", "deny", with_ids=with_ids)
    for number, decision in enumerate(("deny", "let_through")):
        again = before("s", "send_email", MAIL, f"toolu_{number:024}" if with_ids else None)
        records.append(wrapped(again, decision, KEY))
    records.append(wrapped(after(again, "It was sent.")))
    with Store.open(Settings(clickhouse=store_guarded(tmp_path, records)), write=False) as store:
        [incident] = list_incidents(store.reader(), IncidentFilter(), 5).incidents
        steps = incident_story(store.reader(), incident).steps
    assert [(step.decision, step.outcome) for step in steps[3:]] == [
        *[("deny", "blocked")] * 2,
        ("let_through", "succeeded"),
        ("", "succeeded"),
    ]
    assert incident.outcome == "succeeded"
