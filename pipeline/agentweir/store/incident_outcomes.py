"""Finds what came of the calls that followed planted text, and saves it.

Events expire before alerts, and are too many to search for each page of a queue.
"""

from collections.abc import Sequence
from datetime import timedelta

from agentweir.store.connection import Connection, Row, chunks

_CALLS_PER_QUERY = 1_000
_WAITING = """
SELECT alert_id, incident_id, session_id, trace_id, timestamp, source, text_path, record_digest
FROM hits
WHERE detected_at >= now() - toIntervalSecond(%(age)s) AND is_followed_call AND status = 'alert'
    AND alert_id NOT IN (SELECT alert_id FROM call_outcomes)
ORDER BY timestamp
"""
# A call's result is the next one with its id or, where either has no id, the next of its tool.
# Each event is listed under a key for each of those ways. A key's events fall into runs of calls
# and then results. Where a run has as many of each, they are paired in order.
# With no session or trace, a tool's name pairs only the events of one record.
_RESULTS = """
WITH keyed AS (
    SELECT
        timestamp, stream, position, place, source, text_path, record_digest, event_type, failed,
        if(session_id != '', session_id, trace_id) AS conversation,
        concat(tool_name, if(conversation = '', record_digest, '')) AS tool,
        arrayJoin(multiIf(
            event_type = 'mcp_exchange', [('own', '')],
            event_type = 'tool_call' AND call_id = '', [('tool', tool)],
            event_type = 'tool_call', [('id', call_id), ('no id', tool)],
            call_id = '', [('tool', tool), ('no id', tool)],
            [('tool', tool), ('id', call_id)]
        )) AS key
    FROM events
    WHERE session_id IN %(sessions)s AND (session_id != '' OR trace_id IN %(traces)s)
        AND timestamp >= fromUnixTimestamp64Micro(toInt64(%(since)s), 'UTC')
        AND event_type IN ('tool_call', 'tool_response', 'mcp_exchange')
), runs AS (
    SELECT
        is_exchange,
        arrayJoin(arraySplit(
            (step, was_call) -> step.6 AND NOT was_call,
            steps, arrayShiftRight(arrayMap(step -> step.6, steps), 1))) AS run
    FROM (
        SELECT key.1 = 'own' AS is_exchange, arraySort(groupArray((
            (timestamp, stream, position, place), source, text_path, record_digest, failed,
            event_type != 'tool_response'))) AS steps
        FROM keyed GROUP BY conversation, key)
), paired AS (
    SELECT arrayJoin(arrayZip(calls, multiIf(
        is_exchange, calls,
        length(results) = length(calls), results,
        arrayWithConstant(length(calls), results[1])))) AS pair
    FROM (
        SELECT is_exchange, arrayFilter(step -> step.6, run) AS calls,
            arrayFilter(step -> NOT step.6, run) AS results
        FROM runs)
)
SELECT
    call.2 AS source, call.3 AS text_path, call.4 AS record_digest, result.2 AS result_source,
    result.3 AS result_path, if(result.5, 'refused', 'succeeded') AS outcome
FROM (SELECT pair.1 AS call, min(pair.2) AS result FROM paired WHERE (pair.2).2 != '' GROUP BY call)
WHERE source IN %(sources)s
"""


def save_outcomes(connection: Connection, age: timedelta = timedelta(days=1)) -> None:
    """Looks for the result of each followed call that has none, and was detected within ``age``."""
    waiting = connection.select(_WAITING, {"age": int(age.total_seconds())})
    for calls in chunks(waiting, _CALLS_PER_QUERY):
        found = {_event_of(row): row for row in connection.select(_RESULTS, _scope(calls))}
        connection.insert(
            "call_outcomes",
            (
                {name: call[name] for name in ("incident_id", "alert_id")}
                | {name: result[name] for name in ("outcome", "result_source", "result_path")}
                for call in calls
                if (result := found.get(_event_of(call)))
            ),
        )


def _event_of(row: Row) -> tuple[str, str, str]:
    return row["source"], row["text_path"], row["record_digest"]


def _scope(calls: Sequence[Row]) -> Row:
    # An alert's time has been a float, and for an event with no time it was taken a moment later.
    since = calls[0]["timestamp"] - timedelta(minutes=10)
    return {
        "sessions": [*{call["session_id"] for call in calls}],
        "traces": [*{"" if call["session_id"] else call["trace_id"] for call in calls}],
        "sources": [call["source"] for call in calls],
        "since": int(since.timestamp() * 1e6),
    }
