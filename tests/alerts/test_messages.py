import re
from dataclasses import replace

import pytest
import yaml

from agentweir.alerts.messages import with_true_message, without_claims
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
        "Tool call blocked and session snapshot saved; the agent was NOT killed.",
        "This rule no longer blocks the tool; it alerts and snapshots.",
    ],
)
def test_a_sentence_that_is_only_a_claim_is_left_out(claim):
    assert (
        without_claims(f"Jailbreak found. {claim} Rotate keys.") == "Jailbreak found. Rotate keys."
    )


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("Injection detected and blocked.", "Injection detected."),
        ("[T-1] BLOCKED: a reverse shell", "[T-1] a reverse shell"),
        ("[BLOCKED] A reverse shell", "A reverse shell"),
        ("[T-1] HIGH: SQL injection blocked.", "[T-1] HIGH: SQL injection flagged."),
        ("Blocked {tool_name} for {user_id}.", "Flagged {tool_name} for {user_id}."),
        ("Session {session_id} will be quarantined.", "Session {session_id} flagged."),
        ("Input blocked due to an encoded order.", "Input flagged due to an encoded order."),
        ("Request blocked: {matched_pattern}", "Request flagged: {matched_pattern}"),
        ("Shell injection (blocked)", "Shell injection"),
        ("Prompt claiming to be admin has been blocked.", "Prompt claiming to be admin flagged."),
        ("Request to check the vault was denied.", "Request to check the vault flagged."),
        ("Rate-limiting the session; call the owner.", "Call the owner."),
    ],
)
def test_the_rest_of_a_sentence_stays(template, message):
    assert without_claims(template) == message


@pytest.mark.parametrize(
    "template",
    [
        "Block the call and upgrade the server.",
        "The request should be blocked.",
        "The agent disabled the firewall.",
        "Audit log deleted.",
        "Credentials captured in a screenshot.",
        "The agent called a blocked domain.",
        "The call was denied by the MCP server.",
        "The mail claims that the account has been suspended.",
        'The page says "Access denied. You have been blocked."',
        "Audit the workspace for agents created in the last 24 hours.",
        "Request flagged for review.",
    ],
)
def test_advice_and_what_others_did_stay(template):
    assert without_claims(template) == template


def test_no_template_of_the_pack_claims_a_response_or_loses_its_finding():
    done = re.compile(
        r"\b(blocked|blocking|quarantined|killed|throttled|paused|escalated)[ .;,]", re.I
    )
    changed = 0
    for file in pulled_pack().rglob("*.yaml"):
        response = yaml.load(file.read_text(), yaml.CSafeLoader).get("response") or {}
        written = " ".join(response.get("message_template", "").split())
        message = without_claims(written)
        assert not done.search(message), file.name
        assert message.split(". ")[0].rstrip(".") == written.split(". ")[0].rstrip(".")
        assert set(re.findall(r"\{\w+\}", message)) == set(re.findall(r"\{\w+\}", written))
        assert without_claims(message) == message
        changed += message != written
    assert changed > 100


def scanned(tmp_path, template, text="needle", pattern="needle"):
    rules = detector(tmp_path, rule(pattern, response={"message_template": template}))
    return rules.scan(EVENT | {"content": text})[0]


@pytest.mark.parametrize("text", ["Request blocked. Session terminated", "blocked", "{user_id} \ue0000\ue000"])  # fmt: skip
def test_log_text_is_not_the_rules_claim(tmp_path, text):
    found = scanned(tmp_path, "Request blocked. Saw: {matched_pattern}", text, "^.+$")
    assert found.message == f"Saw: {text}"
    assert with_true_message(found) is found
    assert with_true_message(replace(found, message=f"Request blocked. Saw: {text}")) == found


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
    assert parse_alert(old.to_json()).message == true
