-- What a guard decided about the event, and its digest of a call's tool and arguments.
ALTER TABLE stored_events
    ADD COLUMN IF NOT EXISTS decision LowCardinality(String),
    ADD COLUMN IF NOT EXISTS call_key String,
    ADD INDEX IF NOT EXISTS by_decision decision TYPE set(16) GRANULARITY 1;

CREATE OR REPLACE VIEW events AS
SELECT
    timestamp, session_id, agent_id, user_id, event_id, event_type, tool_name, server,
    destinations, failed, text, source,
    trace_id, call_id, text_path, record_digest, stored_at,
    replaceRegexpOne(source, '[:/][0-9]+(#[0-9]+)?$', '') AS stream,
    toUInt64OrZero(extract(source, '[:/]([0-9]+)(?:#[0-9]+)?$')) AS position,
    stored_events.place + 1000000 * toUInt64(greatest(toUInt32OrZero(extract(source, '#([0-9]+)$')), 1) - 1) AS place,
    domains, speaker, decision
FROM stored_events FINAL
-- The row with which a writer tests the table.
WHERE identity != 18446744073709551615;

CREATE OR REPLACE VIEW story_events AS
SELECT
    timestamp, session_id, trace_id, event_id, event_type, speaker, tool_name, server, call_id,
    destinations, failed, doubt, toBool(bitTest(detail, 25)) AS has_alerted, text,
    source, text_path, record_digest, decision, call_key,
    replaceRegexpOne(source, '[:/][0-9]+(#[0-9]+)?$', '') AS stream,
    toUInt64OrZero(extract(source, '[:/]([0-9]+)(?:#[0-9]+)?$')) AS position,
    stored_events.place + 1000000 * toUInt64(greatest(toUInt32OrZero(extract(source, '#([0-9]+)$')), 1) - 1) AS place
FROM stored_events FINAL
WHERE identity != 18446744073709551615;

CREATE OR REPLACE VIEW tool_events AS
SELECT
    timestamp, session_id, trace_id, agent_id, server, event_type, tool_name, call_id, failed, doubt,
    source, text_path, record_digest, decision,
    replaceRegexpOne(source, '[:/][0-9]+(#[0-9]+)?$', '') AS stream,
    toUInt64OrZero(extract(source, '[:/]([0-9]+)(?:#[0-9]+)?$')) AS position,
    stored_events.place + 1000000 * toUInt64(greatest(toUInt32OrZero(extract(source, '#([0-9]+)$')), 1) - 1) AS place
FROM stored_events FINAL
WHERE event_type IN ('tool_call', 'tool_response', 'mcp_exchange');

-- What a responder tells the guards is a note with these columns, so one insert also puts it into
-- the history, and the grant for verdicts covers it.
ALTER TABLE incident_changes
    ADD COLUMN IF NOT EXISTS control LowCardinality(String),
    ADD COLUMN IF NOT EXISTS session_id String,
    ADD COLUMN IF NOT EXISTS call_key String;

-- A new value at the end of an enumeration rewrites no row.
ALTER TABLE call_outcomes
    MODIFY COLUMN outcome Enum8('unknown' = 0, 'refused' = 1, 'succeeded' = 2, 'blocked' = 3);

ALTER TABLE incident_changes
    MODIFY COLUMN outcome Enum8('unknown' = 0, 'refused' = 1, 'succeeded' = 2, 'blocked' = 3);

ALTER TABLE upgraded_changes
    MODIFY COLUMN outcome Enum8('unknown' = 0, 'refused' = 1, 'succeeded' = 2, 'blocked' = 3);

ALTER TABLE notified_incidents
    MODIFY COLUMN outcome Enum8('unknown' = 0, 'refused' = 1, 'succeeded' = 2, 'blocked' = 3);

-- A view keeps the types that its columns had when it was made.
CREATE OR REPLACE VIEW latest_status_changes AS
SELECT * FROM (
    SELECT
        incident_id, status, verdict, severity, stage, outcome, seen_hashes, seen_until, revision,
        changed_at
    FROM incident_changes WHERE NOT is_note
    UNION ALL
    SELECT *, toUInt32(1), toDateTime64(0, 6, 'UTC') FROM upgraded_changes
    WHERE incident_id IN (SELECT incident_id FROM incident_changes))
ORDER BY incident_id, revision DESC, changed_at DESC LIMIT 1 BY incident_id;

-- Each alert as evidence. It is known by its hashes, and its call's success by their complements.
-- A call has an outcome if it followed planted text, or if a guard denied it.
CREATE OR REPLACE VIEW incident_alerts AS
WITH is_followed_call OR event_type = 'tool_call' AS is_call
SELECT
    incident_id, alert_id, session_id, agent_id, user_id, server, trace_id, rule_id, title, field,
    severity, timestamp, detected_at, is_followed, is_followed_call, id_hash, content_hash,
    is_call AND id_hash IN (
        SELECT cityHash64(alert_id) FROM call_outcomes FINAL WHERE outcome = 'succeeded'
    ) AS has_succeeded,
    is_followed_call AND id_hash IN (
        SELECT cityHash64(alert_id) FROM call_outcomes FINAL WHERE outcome = 'refused'
    ) AS was_refused,
    is_call AND id_hash IN (
        SELECT cityHash64(alert_id) FROM call_outcomes FINAL WHERE outcome = 'blocked'
    ) AS was_blocked,
    event_type = 'tool_call' AND field != '' OR event_type = 'mcp_exchange' AND field = 'tool_args'
        AS is_in_a_call
FROM hits
WHERE status = 'alert' AND row_id NOT IN (SELECT row_id FROM superseded);

-- An incident's columns, and then its evidence. A change of status holds while the evidence that
-- matters to it is among what its author saw. incidents/changes.py picks that evidence alike, and
-- incidents/story.py works out the same outcome.
CREATE OR REPLACE VIEW incident_states AS
SELECT
    incident_id,
    its_session AS session_id,
    its_agent AS agent_id,
    CAST(toInt8(was_followed), 'Enum8(\'attempted\' = 0, \'followed\' = 1)') AS stage,
    CAST(multiIf(
            notEmpty(successes), 2,
            calls = 0, if(any_blocked AND NOT any_left_to_run, 3, 0),
            refusals + blocks < calls, 0,
            blocks > 0, 3, 1),
        'Enum8(\'unknown\' = 0, \'refused\' = 1, \'succeeded\' = 2, \'blocked\' = 3)') AS outcome,
    its_severity AS severity,
    CAST(if(reopened OR has_lapsed, 0, toInt8(last_status)),
        'Enum8(\'open\' = 0, \'acknowledged\' = 1, \'closed\' = 2)') AS status,
    if(status = 'closed', last_verdict, '') AS verdict,
    alert_ids,
    its_title AS title,
    alert_count,
    rule_ids,
    its_user AS user_id,
    its_server AS server,
    its_trace AS trace_id,
    started_at,
    ended_at,
    first_detected_at,
    last_detected_at,
    reopened,
    if(noted_until < first_detected_at AND has_unseen, '', last_note) AS note,
    if(changed_until < first_detected_at AND has_unseen, '', last_author) AS changed_by,
    if(changed_by = '', NULL, last_changed_at) AS changed_at,
    revision,
    alert_hashes,
    content_hashes,
    followed_hashes,
    seen AS seen_hashes
FROM (
    SELECT
        *,
        if(revision = 0, last_detected_at > seen_until,
            arrayUniq(arrayConcat(seen, alert_hashes)) > length(seen)) AS has_unseen,
        -- All the alerts that the change was about have expired, so this is another incident.
        seen_until < first_detected_at AND has_unseen AS has_lapsed,
        toBool(last_status != 'open' AND NOT has_lapsed AND (
            its_severity > seen_severity OR was_followed > seen_followed
            OR notEmpty(successes) > seen_succeeded
            OR has_unseen AND (revision = 0 OR last_verdict = 'true_positive' OR arrayUniq(
                arrayConcat(seen, if(last_status = 'closed', content_hashes, followed_hashes))
            ) > length(seen))
        )) AS reopened
    FROM (
        SELECT
            incident_id,
            any(session_id) AS its_session,
            argMax(toString(agent_id), (agent_id != '', is_followed, severity, alert_id)) AS its_agent,
            argMax(user_id, (user_id != '', is_followed, severity, alert_id)) AS its_user,
            argMax(toString(server), (server != '', is_followed, severity, alert_id)) AS its_server,
            argMax(trace_id, (trace_id != '', is_followed, severity, alert_id)) AS its_trace,
            argMax(toString(title), (is_followed, field != '', severity, alert_id)) AS its_title,
            max(severity) AS its_severity,
            max(is_followed) AS was_followed,
            countIf(is_followed_call) AS calls,
            countIf(was_refused) AS refusals,
            countIf(was_blocked AND is_followed_call) AS blocks,
            max(was_blocked) AS any_blocked,
            max(is_in_a_call AND NOT was_blocked) AS any_left_to_run,
            arraySort(groupArray(alert_id)) AS alert_ids,
            count() AS alert_count,
            arraySort(groupUniqArray(toString(rule_id))) AS rule_ids,
            min(timestamp) AS started_at,
            max(timestamp) AS ended_at,
            min(detected_at) AS first_detected_at,
            max(detected_at) AS last_detected_at,
            groupArrayIf(bitNot(id_hash), has_succeeded) AS successes,
            groupArrayIf(bitNot(content_hash), has_succeeded) AS content_successes,
            arrayConcat(groupArray(id_hash), successes) AS alert_hashes,
            arrayConcat(groupArray(content_hash), content_successes) AS content_hashes,
            arrayConcat(groupArrayIf(content_hash, is_followed), content_successes) AS followed_hashes
        FROM incident_alerts
        GROUP BY incident_id
    ) AS evidence
    LEFT JOIN (
        SELECT
            incident_id, revision, status AS last_status, toString(verdict) AS last_verdict,
            severity AS seen_severity, stage = 'followed' AS seen_followed,
            outcome = 'succeeded' AS seen_succeeded, seen_hashes AS seen, seen_until
        FROM latest_status_changes
    ) AS decisions USING (incident_id)
) AS judged
LEFT JOIN (
    SELECT
        incident_id,
        argMaxIf(note, changed_at, note != '') AS last_note,
        maxIf(seen_until, note != '') AS noted_until,
        argMax(author, changed_at) AS last_author,
        max(seen_until) AS changed_until,
        max(changed_at) AS last_changed_at
    FROM incident_changes GROUP BY incident_id
) AS changes USING (incident_id);

CREATE OR REPLACE VIEW incidents AS
SELECT
    incident_id, session_id, agent_id, stage, outcome, severity, status, verdict, alert_ids, title,
    alert_count, rule_ids, user_id, server, trace_id, started_at, ended_at, first_detected_at,
    last_detected_at, reopened, note, changed_by, changed_at, revision
FROM incident_states;
