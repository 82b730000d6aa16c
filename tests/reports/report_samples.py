"""An hour of history: two deployments, an outage, and a file scan."""

from datetime import UTC, datetime, timedelta

from agentweir.rules.model import FrameworkEntry, RuleSet
from agentweir.store.deployments import Deployment, DeploymentOutcome, add_deployment
from agentweir.store.hits import add_hits
from agentweir.store.rulesets import add_ruleset
from agentweir.store.traffic import TrafficRow, add_traffic
from store.store_samples import alert, rule

START = datetime.now(UTC).replace(minute=0, second=0, microsecond=0) - timedelta(hours=3)
HOSTILE = "=1+1<script>alert(1)</script><img src=x>\"'); DROP TABLE hits; --\x1b[2J\x9b\u202e\x7f\ufe0f\U000e0100\u3164"
SCAN = "scan" + HOSTILE


def at(minutes):
    return START + timedelta(minutes=minutes)


def mapped(rule_id, number, **changes):
    return rule(rule_id, mappings=(FrameworkEntry("owasp_llm", f"LLM0{number}:2025"),), **changes)


def deployment(minute, ruleset, outcome, running):
    return Deployment(
        time=at(minute),
        worker="host:1",
        location="rules",
        ruleset=ruleset,
        outcome=outcome,
        reason="" if ruleset == running else HOSTILE,
        running=running,
    )


def traffic(minute, outcome="scanned", records=10, **more):
    events = 2 * records if outcome == "scanned" else 0
    return TrafficRow(
        minute=at(minute),
        batch_id=1,
        topic="logs",
        outcome=outcome,
        records=records,
        events=events,
        **more,
    )


def fill(store):
    kept = (mapped("KEPT", 1), mapped("TRIAL", 3, shadow=True))
    off = mapped("DROPPED", 2, switched_off=HOSTILE)
    add_ruleset(store.writer(), RuleSet((*kept, mapped("DROPPED", 2)), "v1"))
    add_ruleset(store.writer(), RuleSet((*kept, off, mapped("OFF", 4, switched_off=HOSTILE)), "v2"))
    add_ruleset(store.writer(), RuleSet((mapped(HOSTILE, 5, title=HOSTILE),), SCAN))
    add_ruleset(store.writer(), RuleSet((mapped("IDLE", 6),), "idle"))
    add_deployment(store.writer(), deployment(-30, "v1", DeploymentOutcome.DEPLOYED, "v1"))
    add_deployment(store.writer(), deployment(5, "bad", DeploymentOutcome.REJECTED, "v1"))
    add_deployment(store.writer(), deployment(10.5, "v2", DeploymentOutcome.DEPLOYED, "v2"))
    add_traffic(
        store.writer(),
        [
            *(
                traffic(minute, guessed_keys={"note": 2})
                for minute in (-1, *range(20), *range(30, 40), 61)
            ),
            traffic(25, "broken", 3),
            traffic(25, "unrecognised", 4, log_format="unknown", guessed_keys={"*": 4, HOSTILE: 1}),
            traffic(26, "lost", 5),
            traffic(2, "", 0, exception="known", hits=6),
        ],
    )
    hits = [
        {"detected_at": at(-1)},
        {"detected_at": at(1)},
        {"detected_at": at(2), "severity": "critical"},
        {"detected_at": at(3), "status": "undecided"},
        {
            "detected_at": at(4),
            "status": "shadow",
            "rule_id": "TRIAL",
            "owasp_llm": ("LLM03:2025",),
        },
        {"detected_at": at(50), "ruleset": SCAN, "owasp_llm": ("LLM05:2025",)}
        | dict.fromkeys(("rule_id", "title", "agent_id", "tool_name"), HOSTILE)
        | {"cve": (HOSTILE,)},
        {"detected_at": at(61)},
    ]
    add_hits(store.writer(), [alert(n, **{"rule_id": "KEPT"} | hit) for n, hit in enumerate(hits)])
