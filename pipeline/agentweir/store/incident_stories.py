"""Reads the alerts and events of an incident's story. Both are bounded."""

from collections.abc import Sequence
from datetime import timedelta
from zlib import crc32

from agentweir.alerts.model import Alert
from agentweir.incidents.model import Incident
from agentweir.incidents.story import (
    CallResult,
    EventKey,
    Story,
    StoryEvent,
    StoryStep,
    build_story,
    passage_sources,
    steps_in_order,
)
from agentweir.store.alerts import read_alerts
from agentweir.store.connection import Connection, Row
from agentweir.store.time_range import within

MOST_ALERTS = 200
MOST_EVENTS = 40
"""Beside the events that matter, a story is filled up to this many with their neighbours."""

_MOST_STEPS = 600
_AROUND_A_TRACE = timedelta(hours=1)
_OF_INCIDENT = "incident_id = {id:String}"
_RESULTS = f"""
SELECT alert_id, outcome, result_source, result_path FROM call_outcomes FINAL
WHERE {_OF_INCIDENT} AND outcome != 'unknown'
    AND alert_id IN (SELECT alert_id FROM hits WHERE {_OF_INCIDENT})
ORDER BY alert_id IN {{new:Array(String)}} DESC, outcome = 'succeeded' DESC, outcome DESC, alert_id
LIMIT {MOST_ALERTS}
"""
# What the last change of status did not cover. Mere repeats count only if there is nothing else.
_NEW_ALERTS = f"""
WITH seen AS (
    SELECT arrayJoin(seen_hashes) FROM incident_states WHERE {_OF_INCIDENT}
)
SELECT alert_id, if(has_succeeded, bitNot(content_hash), content_hash) IN seen AS is_repeat
FROM incident_alerts
WHERE {_OF_INCIDENT} AND if(has_succeeded, bitNot(id_hash), id_hash) NOT IN seen
ORDER BY is_repeat, has_succeeded DESC, is_followed DESC, severity DESC, timestamp, alert_id
LIMIT {MOST_ALERTS // 4}
"""
# Half are for the calls that followed, so that their passages find room too. Among those, the
# new and then the successful come first.
_ALERTS = f"""
hits WHERE {_OF_INCIDENT} AND status = 'alert' AND row_id NOT IN (SELECT row_id FROM superseded)
ORDER BY indexOf({{first:Array(String)}}, alert_id) DESC, severity DESC, timestamp, alert_id
LIMIT {MOST_ALERTS // 2} BY is_followed
"""
_COLUMNS = ", ".join(name for name in StoryEvent._fields if name != "number")
# A log chooses its paths, and long ones would pass a server's limit on a parameter.
_IS_KEY = """(source, CRC32(text_path)) IN arrayZip({sources:Array(String)}, {paths:Array(UInt32)})
    OR (source IN {passages:Array(String)} AND (speaker = 'outside'
        OR event_type NOT IN ('llm_input', 'llm_output')))"""
# A key event is one that an alert is about. The request before it matters too, and so does the call
# that it answers, and whatever a guard decided on. `distance` counts the events to the nearest key
# event.
_EVENTS = f"""
WITH numbered AS (
    SELECT {_COLUMNS}, {_IS_KEY} AS is_key,
        row_number() OVER in_order AS number, toFloat64(number) AS n,
        countIf(speaker = 'user') OVER in_order AS turn,
        countIf(event_type = 'tool_call') OVER (
            PARTITION BY if(call_id = '', toString(tool_name), call_id)
            ORDER BY timestamp, stream, position, place ROWS UNBOUNDED PRECEDING) AS use
    FROM story_events WHERE /* scope */
    WINDOW in_order AS (ORDER BY timestamp, stream, position, place ROWS UNBOUNDED PRECEDING)
), weighed AS (
    SELECT *, count() OVER () AS total,
        is_key OR decision != '' OR (speaker = 'user' AND max(is_key) OVER (PARTITION BY turn))
            OR (event_type = 'tool_call' AND max(is_key) OVER (
                PARTITION BY if(call_id = '', toString(tool_name), call_id), use)) AS matters,
        least(
            n - max(if(is_key, n, -inf)) OVER (ORDER BY n ROWS UNBOUNDED PRECEDING),
            min(if(is_key, n, inf)) OVER (ORDER BY n DESC ROWS UNBOUNDED PRECEDING) - n
        ) AS distance
    FROM numbered
)
SELECT {_COLUMNS}, number, total, matters FROM weighed
ORDER BY is_key DESC, matters DESC, distance, number LIMIT {_MOST_STEPS}
"""
_ALERTED_EVENTS = f"""
SELECT {_COLUMNS}, 0 AS number FROM story_events
WHERE session_id = {{session:String}} AND (source, text_path) IN (
    SELECT source, text_path FROM hits
    WHERE session_id = {{session:String}} AND timestamp >= {{since:DateTime64(6, 'UTC')}})
ORDER BY timestamp DESC LIMIT {10 * MOST_ALERTS}
"""


def incident_story(connection: Connection, incident: Incident) -> Story:
    """The story of an incident, from as much of it as the store still has."""
    new = _new_alerts(connection, incident)
    results = {
        row["alert_id"]: CallResult(
            row["outcome"], EventKey(row["result_source"], row["result_path"])
        )
        for row in connection.select(_RESULTS, {"id": incident.incident_id, "new": new})
    }
    chosen = {"id": incident.incident_id, "first": [*reversed(dict.fromkeys([*new, *results]))]}
    alerts = read_alerts(connection, Alert, _ALERTS, chosen)
    results = {a.alert_id: results[a.alert_id] for a in alerts if a.alert_id in results}
    keys = {EventKey(alert.source, alert.text_path) for alert in alerts}
    keys |= {result.event for result in results.values()}
    passages = passage_sources(alerts)
    scope, parameters = _scope(incident, [*{key.source for key in keys}, *passages])
    parameters |= {
        "sources": [key.source for key in keys],
        "paths": [crc32(key.text_path.encode()) for key in keys],
        "passages": passages,
    }
    rows = connection.select(_EVENTS.replace("/* scope */", scope), parameters)
    total = rows[0]["total"] if rows else 0
    events = [
        StoryEvent(**{name: row[name] for name in StoryEvent._fields})
        for place, row in enumerate(rows)
        if row["matters"] or place < MOST_EVENTS
    ]
    return build_story(
        alerts,
        events,
        results,
        new_alerts=new,
        events_left_out=total - len(events),
        alerts_left_out=max(incident.alert_count - len(alerts), 0),
    )


def steps_of_alerts(
    connection: Connection, session_id: str, alerts: Sequence[Alert]
) -> dict[str, StoryStep]:
    """The step that each of a session's alerts is about, by the alert's id."""
    parameters = {"session": session_id, "since": min(alert.timestamp for alert in alerts)}
    rows = connection.select(_ALERTED_EVENTS, parameters)
    steps = steps_in_order(alerts, [StoryEvent(**row) for row in rows])
    return {alert.alert_id: step for step in steps for alert in step.alerts}


def _new_alerts(connection: Connection, incident: Incident) -> list[str]:
    """The ids of the gravest alerts that reopened an incident."""
    # What an earlier release reopened has no record of what was seen.
    if not (incident.reopened and incident.revision):
        return []
    rows = connection.select(_NEW_ALERTS, {"id": incident.incident_id})
    return [row["alert_id"] for row in rows if row["is_repeat"] == rows[0]["is_repeat"]]


def _scope(incident: Incident, records: list[str]) -> tuple[str, Row]:
    """The test for the events of an incident. With no session or trace, those of these records."""
    if incident.session_id:
        return "session_id = {session:String}", {"session": incident.session_id}
    times = {
        "since": incident.started_at - _AROUND_A_TRACE,
        "until": incident.ended_at + _AROUND_A_TRACE,
    }
    test = f"session_id = '' AND {within('timestamp')} AND "
    if incident.trace_id:
        return test + "trace_id = {trace:String}", times | {"trace": incident.trace_id}
    return test + "source IN {records:Array(String)}", times | {"records": records}
