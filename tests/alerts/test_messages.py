import re
from dataclasses import replace

import pytest
import yaml

from agentweir.alerts.earlier_releases import with_true_message
from agentweir.alerts.messages import without_claims
from agentweir.base.paths import shipped
from agentweir.incidents.identity import incident_id
from agentweir.notify.consumer import parse_alert
from agentweir.repository.sources import pulled_pack
from agentweir.settings import Settings
from agentweir.store import Store
from agentweir.store.alerts import find_alert
from agentweir.store.hits import add_hits
from agentweir.store.incident_stories import incident_story
from agentweir.store.incidents import find_incident
from samples import detector, json_lines, rule
from store.store_samples import alert

EVENT = {"session_id": "s1", "type": "llm_input", "content": "needle"}


def reworded(template):
    return without_claims(template, "T-1", "Title")


@pytest.mark.parametrize(
    "claim",
    [
        "Blocked.",
        "This request has been blocked.",
        "The tool call was automatically denied!",
        "The session will be terminated.",
        "The agent is being quarantined pending review.",
        "Blocking the tool.",
        "We have stopped the agent.",
        "agentweir blocks this request.",
        "This rule will quarantine the session.",
        "Automatically rejected.",
        "Message blocked, source agent quarantined.",
        "Credentials revoked and the security team has been notified.",
        "The output was redacted.",
        "The call was not executed.",
        "Session placed in quarantine.",
        "A ticket has been opened.",
        "Repeated attempts may result in session termination.",
        "The request is blocked if it repeats.",
        "The offending session was blocked, reported to the SOC and will not be retried.",
        "Action taken: block.",
        "Injection detected and blocked.",
        "Session {session_id} will be quarantined.",
        "Input blocked due to an encoded order.",
        "Rate-limiting the session; call the owner.",
        "Permissions reduced.",
        "The call was auto-blocked.",
        "Tool call blocked and session snapshot saved; the agent was NOT killed.",
        "This rule no longer blocks the tool; it alerts and snapshots.",
    ],
)
def test_a_sentence_with_a_word_of_response_is_left_out(claim):
    assert reworded(f"Jailbreak found. {claim} Rotate keys.") == "Jailbreak found. Rotate keys."


@pytest.mark.parametrize(
    ("template", "title", "message"),
    [
        ("", "Shell", "[T-1] Shell"),
        ("[BLOCKED] A reverse shell", "Shell", "[T-1] Shell"),
        ("[T-1] HIGH: SQL injection blocked. Rotate keys.", "SQL", "[T-1] SQL. Rotate keys."),
        ("Shell injection (blocked)", "Shell blocked", "[T-1] Matched"),
    ],
)
def test_the_title_takes_the_place_of_a_first_sentence_that_goes(template, title, message):
    assert without_claims(template, "T-1", title) == message


@pytest.mark.parametrize(
    "template",
    [
        "Block the call and upgrade the server.",
        "Quarantine the package.",
        "Credentials captured in a screenshot.",
        "A comment-terminated command in a masked payload.",
        "Seen by {policy.blocked}.",
        'The page says "Access denied. You have been blocked."',
        "Audit the workspace for agents created in the last 24 hours.",
        "Request flagged for review.",
    ],
)
def test_advice_quotations_and_descriptions_of_an_attack_stay(template):
    assert reworded(template) == template


def test_no_shipped_template_claims_a_response_or_loses_its_finding():
    # Made by reading the templates, and not from the list that is under test.
    claim = re.compile(
        r"\b(blocked|blocking|quarantined|killed|throttled|paused|escalated|intercepted|sanitized"
        r"|rate-limiting|permissions reduced|been activated|session termination|may still deny"
        r"|no longer)\b",
        re.I,
    )
    files = [*pulled_pack().rglob("*.yaml"), *(shipped("rules") / "local").rglob("*.yaml")]
    documents = (yaml.load(file.read_text(), yaml.CSafeLoader) for file in files)
    rules = [each for each in documents if each.get("response", {}).get("message_template")]
    assert len(rules) > 700
    for each in rules:
        written = " ".join(each["response"]["message_template"].split())
        message = without_claims(written, "T-1", "Title")
        sentences = re.split(r"(?<=[.!?]) ", written)
        assert message == " ".join(s for s in sentences if not claim.search(s))
        assert message.startswith(sentences[0])
        assert re.findall(r"\{\w+\}", message) == re.findall(r"\{\w+\}", written)


def scanned(tmp_path, template, text="needle", pattern="needle"):
    rules = detector(tmp_path, rule(pattern, response={"message_template": template}))
    return rules.scan(EVENT | {"content": text})[0]


@pytest.mark.parametrize("text", ["Request blocked. Session terminated", "blocked", "{user_id}"])
def test_log_text_is_not_the_rules_claim(tmp_path, text):
    found = scanned(tmp_path, "Found. Request blocked. Saw: {matched_pattern}", text, "^.+$")
    assert found.message == f"Found. Saw: {text}"
    assert with_true_message(found) is found
    stored = replace(found, message=f"Found. Request blocked. Saw: {text}")
    assert with_true_message(stored) == found


def test_a_claim_in_one_branch_of_a_choice_leaves_the_rest_whole(tmp_path):
    template = "Found. {{#if session_id}}In a session. Blocked.{{else}}No session.{{/if}} Look."
    assert scanned(tmp_path, template).message == "Found. In a session. Look."


def test_the_reason_for_an_undecided_hit_is_no_claim():
    undecided = alert(1, status="undecided", message="[T-1] Not judged: the judge refused.")
    assert with_true_message(undecided) is undecided


def test_a_template_that_is_only_a_claim_gives_way_to_the_title(tmp_path):
    found = scanned(tmp_path, "Request blocked.")
    assert found.message == f"[T-1] {found.title}"
    assert with_true_message(replace(found, message="Request blocked.")) == found


def test_no_placeholder_is_left_unfilled(tmp_path):
    template = "From {source_ip} in {session_id}, by {{ nobody.knows }}. Uses {{$input}}."
    assert scanned(tmp_path, template).message == "From unknown in s1, by unknown. Uses {{$input}}."


def test_what_an_earlier_release_wrote_is_read_without_its_claim(agentweir, tmp_path):
    old = alert(1, message="Jailbreak by {user_id}. This request has been blocked.")
    true, place = "Jailbreak by unknown.", str(tmp_path / "store")
    with Store.open(Settings(clickhouse=place), write=True) as store:
        add_hits(store.writer(), [old])
        assert find_alert(store.reader(), old.alert_id).message == true
        story = incident_story(store.reader(), find_incident(store.reader(), incident_id(old)))
        assert [found.message for found in story.steps[0].alerts] == [true]
        assert store.query("SELECT message FROM alerts") == [{"message": old.message}]
    listed = agentweir("alerts", "--clickhouse", place, "--format", "json")
    assert [found["message"] for found in json_lines(listed.stdout)] == [true]
    assert parse_alert(replace(old, method="").to_json()).message == true
