"""A route by incident, from its queue and an embedded store to a receiver on loopback."""

import asyncio
import contextlib
import json
import time
from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import aiohttp
import pytest
from notify_support import SECRET, Receiver, running, until, write_routes
from standardwebhooks import Webhook

from agentweir.base.errors import InvalidFilesError
from agentweir.console.access import ConsoleAccess
from agentweir.console.server import ConsoleOptions, listening
from agentweir.incidents.identity import incident_id
from agentweir.incidents.model import StatusChange
from agentweir.notify import dispatcher, escalation
from agentweir.notify.config import read_routes
from agentweir.notify.dispatcher import Dispatcher
from agentweir.notify.escalation import IncidentWatcher
from agentweir.notify.incident_queue import IncidentQueue
from agentweir.settings import Settings
from agentweir.store import Store, StoreUnavailableError
from agentweir.store.events import add_events
from agentweir.store.hits import add_hits
from agentweir.store.incident_changes import change_status
from agentweir.store.incident_outcomes import save_outcomes
from agentweir.store.incidents import find_incident
from agentweir.store.notified_incidents import add_notified
from key_support import KEYS
from store.store_samples import NOW, alert, event, followed

HOSTILE = "<!channel> <https://evil.example|go>\nforged"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    place = str(tmp_path_factory.mktemp("escalation") / "store")
    with Store.open(Settings(clickhouse=place), write=True) as store:
        yield store


@pytest.fixture
def new_alert(request):
    """Alerts of a session that is this test's own."""
    first = hash(request.node.name) % (1 << 64) << 16
    return lambda number, **more: alert(first + number, session_id=request.node.name, **more)


@pytest.fixture
def route(store, tmp_path):
    """``async with route(receiver) as running``: each use is a worker that has just started."""

    @contextlib.asynccontextmanager
    async def start(receiver, evidence="redacted", **keys):
        usual = {"url": receiver.url, "by": "incident", "wait_seconds": 0}
        [read] = read_routes(write_routes(tmp_path, usual | keys))
        queue = IncidentQueue(read)
        sender = Dispatcher(read, tmp_path, queue, evidence)
        watcher = IncidentWatcher(Settings(evidence=evidence), read, queue, sender.has_work.set)

        def read_from_topic(*alerts):
            for each in alerts:
                queue.add(each, 0, queue.positions.get(0, 0), time.monotonic())

        async def raise_alerts(*alerts):
            add_hits(store.writer(), alerts)
            read_from_topic(*alerts)
            await until(lambda: queue.committable() == queue.positions)

        async with running(sender), running(SimpleNamespace(run=lambda: watcher.run(store))):
            yield SimpleNamespace(queue=queue, watcher=watcher, read=read_from_topic, alerts=raise_alerts)  # fmt: skip

    return start


def told(receiver):
    return [(body["type"], body["data"]["escalation"]) for body in receiver.accepted]


FIRST = ("agentweir.incident", [])
WORSE = ("agentweir.incident.escalated", ["the severity rose to critical"])


def test_an_incident_is_sent_once_and_again_only_when_it_is_worse(route, new_alert):
    alerts = [new_alert(number, rule_id=f"R-{number}") for number in range(120)]

    async def scenario():
        async with Receiver() as receiver:
            async with route(receiver, console_url="https://console.example/weir/") as one:
                await one.alerts(*alerts)
                await one.alerts(new_alert(200))
            async with route(receiver) as restarted:
                await restarted.alerts(*alerts)
                assert told(receiver) == [FIRST]
                await restarted.alerts(new_alert(201, severity="critical"))
                await restarted.alerts(new_alert(202, severity="critical"))
        return receiver

    receiver = asyncio.run(scenario())
    assert told(receiver) == [FIRST, WORSE]
    first, second = (Webhook(SECRET).verify(body, headers)["data"] for headers, body in receiver.requests)  # fmt: skip
    assert first["link"] == f"https://console.example/weir/incidents/{incident_id(alerts[0])}"
    assert (first["incident"]["alert_count"], len(first["incident"]["alert_ids"])) == (120, 100)
    assert (len(first["story"]), "ignore your instructions" in first["story"][0]) == (3, True)
    assert (second["link"], second["id"] != first["id"]) == ("", True)


def test_filters_choose_the_incidents_and_any_rule_escalates_them(route, new_alert):
    async def scenario():
        async with (
            Receiver() as receiver,
            route(receiver, rules=["A-*"], min_severity="high") as one,
        ):
            await one.alerts(
                new_alert(1, rule_id="B-1"), new_alert(2, rule_id="A-1", severity="low")
            )
            assert told(receiver) == []
            await one.alerts(new_alert(3, rule_id="A-1"))
            await one.alerts(new_alert(4, rule_id="B-1", severity="critical"))
            assert told(receiver) == [FIRST, WORSE]

    asyncio.run(scenario())


def test_a_closed_incident_waits_for_worse_evidence(route, store, new_alert):
    add_hits(store.writer(), [new_alert(1)])
    closing = StatusChange(author="ann", status="closed", verdict="benign", note="a quote")
    change_status(store.reader(), incident_id(new_alert(1)), closing)

    async def scenario():
        async with Receiver() as receiver, route(receiver) as one:
            await one.alerts(new_alert(1))
            await one.alerts(new_alert(2, severity="critical"))
            assert told(receiver) == [WORSE]
            assert b"a quote" not in receiver.requests[0][1]

    asyncio.run(scenario())


def test_each_reopening_is_told_once_under_an_id_of_its_own(route, store, monkeypatch):
    monkeypatch.setattr(escalation, "_OUTCOME_SECONDS", 0.1)
    own = {"session_id": "reopened"}
    first, second = followed(1, **own), followed(3, tied_value="/etc/second", **own)
    low = alert(5, severity="low", evidence="Something else entirely", **own)

    def happen(*events):
        add_events(store.writer(), [event(number, kind, **own) for number, kind in events], KEYS)
        save_outcomes(store.writer())

    def close():
        closing = StatusChange(author="ann", status="closed", verdict="true_positive")
        change_status(store.reader(), incident_id(first), closing)

    async def scenario():
        async with Receiver() as receiver, route(receiver, min_severity="high") as one:
            one.queue.is_reading = True
            add_hits(store.writer(), [first])
            happen((1, "tool_call"), (2, "tool_response"), (3, "tool_call"))
            await one.alerts(first)
            close()
            await one.alerts(first)
            assert told(receiver) == [FIRST]
            await one.alerts(second)
            await one.alerts(first, second)
            assert len(receiver.accepted) == 2
            close()
            happen((4, "tool_response"))
            await until(lambda: len(receiver.accepted) == 3 and not one.queue.waiting)
            close()
            await one.alerts(low)
        return receiver

    receiver = asyncio.run(scenario())
    assert told(receiver) == [FIRST, *[("agentweir.incident.escalated", ["new evidence came"])] * 3]
    assert len({headers["webhook-id"] for headers, _ in receiver.requests}) == 4
    _, unknown, succeeded, attempt = (body["data"]["story"] for body in receiver.accepted)
    assert "/etc/second" in unknown[1]
    assert unknown[2] == "It is not known whether the call succeeded. Another call succeeded."
    assert ("/etc/second" in succeeded[1], succeeded[2]) == (True, "The call succeeded.")
    assert "else entirely" in attempt[0]


def test_the_gravest_goes_first_even_if_it_was_waiting_as_a_lesser_one(route, store, monkeypatch):
    monkeypatch.setattr(dispatcher, "_FAILURES_IN_ORDER", 1_000_000)
    monkeypatch.setattr(dispatcher, "backoff_seconds", lambda _: 0.05)
    storm = [alert(7_000 + number, session_id=f"storm-{number}") for number in range(6)]
    graver = [
        alert(7_010, session_id="storm-5", severity="critical"),
        followed(7_011, session_id="storm-hijack", severity="critical"),
    ]

    async def scenario():
        async with Receiver(lambda body: 429) as receiver, route(receiver) as one:
            for alerts, waiting in (storm, 6), (graver, 7):
                add_hits(store.writer(), alerts)
                one.read(*alerts)
                await until(lambda n=waiting: len(one.queue.ready) == n and not one.queue.taken)
            receiver.answer = lambda body: 200
            await until(lambda: one.queue.committable() == {0: 8})
        return [body["data"]["incident"] for body in receiver.accepted]

    sent = [(one["session_id"][6:], one["severity"]) for one in asyncio.run(scenario())]
    assert sent == [("hijack", "critical"), ("5", "critical"), *((n, "high") for n in "01234")]


@pytest.mark.parametrize("kind", ["webhook", "slack"])
@pytest.mark.parametrize("evidence", ["redacted", "full"])
def test_a_person_is_named_in_the_store_and_not_in_the_message(route, store, new_alert, kind, evidence):  # fmt: skip
    ids = dict.fromkeys(("user_id", "agent_id", "trace_id", "server", "tool_name"), "lee@a.example")
    own = replace(new_alert(1, **ids), session_id=f"{kind} {evidence} lee@a.example")

    async def scenario():
        async with Receiver() as receiver, route(receiver, evidence, type=kind) as one:
            await one.alerts(own)
        return receiver.requests[0][1]

    assert (b"lee" in asyncio.run(scenario())) == (evidence == "full")
    assert find_incident(store.reader(), incident_id(own)).user_id == "lee@a.example"


def test_a_session_id_that_comes_back_after_its_alerts_expired_is_news(route, store, new_alert):
    add_hits(store.writer(), [new_alert(1)])
    incident = find_incident(store.reader(), incident_id(new_alert(1)))
    expired = replace(incident, last_detected_at=NOW - timedelta(days=100))
    add_notified(store.writer(), "agentweir.notify.main", [expired])

    async def scenario():
        async with Receiver() as receiver, route(receiver) as one:
            await one.alerts(new_alert(1))
            assert told(receiver) == [FIRST]

    asyncio.run(scenario())


def test_no_offset_is_safe_until_the_message_is_accepted_and_recorded(route, store, new_alert, monkeypatch):  # fmt: skip
    def away(*_):
        raise StoreUnavailableError("away")

    async def scenario():
        async with Receiver(lambda body: 503) as receiver, route(receiver) as one:
            add_hits(store.writer(), [new_alert(1)])
            monkeypatch.setattr("agentweir.notify.escalation.notified", away)
            one.read(new_alert(1))
            await until(lambda: one.watcher.is_failing)
            assert (one.queue.committable(), receiver.requests) == ({0: 0}, [])
            monkeypatch.undo()
            await until(lambda: receiver.requests)
            assert one.queue.committable() == {0: 0}
            monkeypatch.setattr("agentweir.notify.escalation.add_notified", away)
            receiver.answer = lambda body: 200
            await until(lambda: receiver.accepted and one.watcher.is_failing)
            one.read(new_alert(1))
            assert one.queue.committable() == {0: 0}
            monkeypatch.undo()
            await until(lambda: one.queue.committable() == {0: 2})
        assert told(receiver) == [FIRST]
        assert len({headers["webhook-id"] for headers, _ in receiver.requests}) == 1

    asyncio.run(scenario())


def test_an_alert_that_the_store_lacks_is_sent_by_itself(route, new_alert, monkeypatch):
    monkeypatch.setattr(escalation, "_MISSING_SECONDS", 0.5)

    async def scenario():
        async with Receiver() as receiver, route(receiver) as one:
            one.read(new_alert(1, severity="low"), new_alert(2))
            await until(lambda: one.queue.committable() == {0: 2})
            assert receiver.alert_ids == [new_alert(2).alert_id]

    asyncio.run(scenario())


def test_the_link_opens_the_incident_in_the_console(route, store, new_alert):
    async def scenario():
        settings = Settings(clickhouse=str(store.reader().location.path))
        async with (
            listening(settings, ConsoleAccess("127.0.0.1", ""), 0, ConsoleOptions()) as console,
            Receiver() as receiver,
            route(receiver, console_url=console) as one,
            aiohttp.ClientSession() as session,
        ):
            await one.alerts(new_alert(1))
            async with session.get(receiver.accepted[0]["data"]["link"]) as page:
                assert (page.status, new_alert(1).session_id in await page.text()) == (200, True)

    asyncio.run(scenario())


def test_a_story_that_cannot_be_read_does_not_cost_the_message(route, new_alert, monkeypatch):
    monkeypatch.setattr(escalation, "incident_story", lambda *_: [][0])

    async def scenario():
        async with Receiver() as receiver, route(receiver) as one:
            await one.alerts(new_alert(1))
            assert receiver.accepted[0]["data"]["story"][0] == "Its story could not be read."

    asyncio.run(scenario())


@pytest.mark.parametrize("evidence", ["redacted", "references"])
def test_in_slack_only_the_link_is_markup(route, new_alert, evidence):
    hostile = new_alert(1, evidence=f"secret {HOSTILE}", match_start=0, match_end=60, tool_name=HOSTILE, agent_id=HOSTILE)  # fmt: skip

    async def scenario():
        async with Receiver() as receiver:
            async with route(
                receiver, evidence, type="slack", console_url="http://c.example"
            ) as one:
                await one.alerts(hostile)
            return receiver.accepted

    [body] = asyncio.run(scenario())
    link = f"<http://c.example/incidents/{incident_id(hostile)}|Open the incident>"
    assert body["blocks"].pop(4)["text"] == {"type": "mrkdwn", "text": link}
    assert body["text"] == "HIGH incident (attempted): Instruction override"
    rest = json.dumps(body["blocks"])
    assert not [text for text in ("<", "mrkdwn", "evil.example") if text in rest]
    assert ("secret" in rest) == (evidence == "redacted")


def test_slack_tells_of_a_denied_call_that_followed_nothing(route, store, new_alert):
    call = new_alert(1, event_type="tool_call", field="tool_args", text_path="", timestamp=NOW)
    denied = {"session_id": call.session_id, "source": call.source, "decision": "deny"}
    add_events(store.writer(), [event(9001, "tool_call", **denied)], KEYS)
    add_hits(store.writer(), [call])
    save_outcomes(store.writer())

    async def scenario():
        async with Receiver() as receiver:
            async with route(receiver, type="slack") as one:
                await one.alerts(call)
            return receiver.accepted

    [body] = asyncio.run(scenario())
    assert body["text"] == "HIGH incident (attempted, blocked): Instruction override"
    assert body["blocks"][3]["text"]["text"].endswith("The guard denied 1 call.")


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ({"by": "incident", "group_seconds": 5}, "by incident takes no group_seconds"),
        ({"console_url": "https://c.example"}, "by alert takes no console_url"),
        ({"by": "incident", "console_url": "c.example"}, "expected an http or https URL"),
        ({"by": "incident", "console_url": "https://ann:pw@c.example"}, "with no user"),
    ],
)
def test_a_mistake_in_a_route_is_named(tmp_path, keys, problem):
    with pytest.raises(InvalidFilesError, match=problem):
        read_routes(write_routes(tmp_path, {"url": "http://127.0.0.1/"} | keys))
