CREATE TABLE agentweir.hits
(
    `alert_id` String,
    `status` Enum8('alert' = 1, 'shadow' = 2, 'undecided' = 3),
    `timestamp` DateTime64(6, 'UTC') CODEC(Delta(8), LZ4),
    `detected_at` DateTime64(6, 'UTC') CODEC(Delta(8), LZ4),
    `rule_id` LowCardinality(String),
    `rule_version` Int64,
    `title` LowCardinality(String),
    `severity` Enum8('informational' = 1, 'low' = 2, 'medium' = 3, 'high' = 4, 'critical' = 5),
    `category` LowCardinality(String),
    `maturity` LowCardinality(String),
    `event_id` String,
    `event_type` LowCardinality(String),
    `session_id` String,
    `agent_id` LowCardinality(String),
    `tool_name` LowCardinality(String),
    `trace_id` String,
    `span_id` String,
    `field` LowCardinality(String),
    `conditions` Array(LowCardinality(String)),
    `evidence` String CODEC(ZSTD(1)),
    `match_start` UInt32,
    `match_end` UInt32,
    `message` String CODEC(ZSTD(1)),
    `actions` Array(LowCardinality(String)),
    `owasp_llm` Array(LowCardinality(String)),
    `owasp_agentic` Array(LowCardinality(String)),
    `mitre_atlas` Array(LowCardinality(String)),
    `nist_ai_rmf` Array(LowCardinality(String)),
    `iso_42001` Array(LowCardinality(String)),
    `eu_ai_act` Array(LowCardinality(String)),
    `mitre_attack` Array(LowCardinality(String)),
    `cwe` Array(LowCardinality(String)),
    `cve` Array(LowCardinality(String)),
    `ruleset` LowCardinality(String),
    `source` String,
    `log_format` LowCardinality(String),
    `record_digest` String,
    `text_path` String,
    `related_alerts` Array(String),
    `row_id` UUID MATERIALIZED generateUUIDv4(),
    `id_hash` UInt64 MATERIALIZED cityHash64(alert_id) CODEC(NONE),
    `user_id` String,
    `server` LowCardinality(String),
    `nist_csf` Array(LowCardinality(String)),
    `owasp_ast` Array(LowCardinality(String)),
    `ghsa` Array(LowCardinality(String)),
    `incident_id` String MATERIALIZED lower(hex(substring(SHA256(multiIf(session_id != '', concat('session ', session_id), trace_id != '', concat('trace ', trace_id), agent_id != '', concat('agent ', substring(toString(timestamp), 1, 13), ' ', agent_id), server != '', concat('server ', substring(toString(timestamp), 1, 13), ' ', server), user_id != '', concat('user ', substring(toString(timestamp), 1, 13), ' ', user_id), concat('record ', record_digest))), 1, 8))),
    `is_followed` Bool MATERIALIZED (field = '') AND startsWith(evidence, 'Tied by ') AND (length(conditions) = 1) AND ((conditions[1]) IN ('destination', 'value', 'phrase', 'action', 'link')),
    `is_followed_call` Bool MATERIALIZED is_followed AND ((conditions[1]) != 'link'),
    `confidence` Float64,
    `judge` LowCardinality(String),
    `judge_reason` String CODEC(ZSTD(1)),
    INDEX by_detected_at detected_at TYPE minmax GRANULARITY 1,
    INDEX by_timestamp timestamp TYPE minmax GRANULARITY 1,
    INDEX by_alert alert_id TYPE bloom_filter(0.01) GRANULARITY 8,
    INDEX by_session session_id TYPE bloom_filter(0.01) GRANULARITY 1,
    INDEX by_agent agent_id TYPE bloom_filter(0.01) GRANULARITY 1,
    INDEX by_user user_id TYPE bloom_filter(0.01) GRANULARITY 1,
    INDEX by_incident incident_id TYPE bloom_filter(0.001) GRANULARITY 1,
    PROJECTION by_id
    (
        SELECT
            id_hash,
            alert_id,
            status,
            detected_at,
            row_id
        ORDER BY id_hash
    )
)
ENGINE = MergeTree
PARTITION BY toYYYYMM(detected_at)
ORDER BY (toStartOfHour(detected_at), rule_id, detected_at)
TTL toDateTime(least(detected_at + toIntervalDay(36500), toDateTime('2100-01-01')))
SETTINGS index_granularity = 1024, min_compress_block_size = 8192, fsync_after_insert = 1, fsync_part_directory = 1, merge_with_ttl_timeout = 86400, materialize_ttl_recalculate_only = 1, auto_statistics_types = '', default_compression_codec = 'LZ4';
CREATE TABLE agentweir.superseded
(
    `row_id` UUID,
    `detected_at` DateTime64(6, 'UTC')
)
ENGINE = ReplacingMergeTree
ORDER BY row_id
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 8192, auto_statistics_types = '', default_compression_codec = 'LZ4';
CREATE TABLE agentweir.call_outcomes
(
    `incident_id` String,
    `alert_id` String,
    `outcome` Enum8('refused' = 1, 'succeeded' = 2),
    `result_source` String,
    `result_path` String
)
ENGINE = ReplacingMergeTree
ORDER BY (incident_id, alert_id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 8192, auto_statistics_types = '', default_compression_codec = 'LZ4';
CREATE TABLE agentweir.counted_records
(
    `minute` DateTime('UTC') CODEC(Delta(4), LZ4),
    `stream` LowCardinality(String),
    `first_position` UInt64 CODEC(Delta(8), LZ4),
    `last_position` UInt64 CODEC(Delta(8), LZ4),
    `digest` UInt64,
    INDEX by_first first_position TYPE minmax GRANULARITY 1
)
ENGINE = MergeTree
PARTITION BY toYYYYMM(minute)
ORDER BY (stream, last_position)
TTL toDateTime(least(toDateTime64(minute, 0) + toIntervalDay(36500), toDateTime('2100-01-01')))
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, merge_with_ttl_timeout = 86400, materialize_ttl_recalculate_only = 1, index_granularity = 8192, auto_statistics_types = '', default_compression_codec = 'LZ4';
CREATE TABLE agentweir.deployments
(
    `time` DateTime64(6, 'UTC'),
    `worker` String,
    `location` LowCardinality(String),
    `ruleset` String,
    `outcome` LowCardinality(String),
    `reason` String,
    `running` String
)
ENGINE = ReplacingMergeTree
ORDER BY (time, worker)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 8192, auto_statistics_types = '', default_compression_codec = 'LZ4';
CREATE TABLE agentweir.stored_events
(
    `timestamp` DateTime64(6, 'UTC') CODEC(Delta(8), LZ4),
    `session_id` String,
    `agent_id` LowCardinality(String),
    `user_id` String,
    `event_id` String,
    `event_type` LowCardinality(String),
    `tool_name` LowCardinality(String),
    `server` LowCardinality(String),
    `destinations` Array(String),
    `failed` Bool,
    `text` String CODEC(ZSTD(1)),
    `source` String,
    `trace_id` String,
    `call_id` String,
    `text_path` String,
    `record_digest` String CODEC(ZSTD(1)),
    `place` UInt64 CODEC(T64, LZ4),
    `identity` UInt64 CODEC(NONE),
    `detail` UInt32 CODEC(T64, LZ4),
    `stored_at` DateTime64(6, 'UTC') DEFAULT now64(6) CODEC(Delta(8), LZ4),
    `precedence` UInt128 MATERIALIZED bitShiftLeft(toUInt128(detail) + 1, 64) - toUnixTimestamp64Micro(stored_at),
    `domains` Array(String) MATERIALIZED arrayDistinct(arrayFlatten(arrayMap(labels -> arrayMap(n -> arrayStringConcat(arraySlice(labels, -n), '.'), arrayPushFront(range(2, least(toInt64(length(labels)), 6)), toInt64(length(labels)))), arrayMap(one -> splitByChar('.', splitByChar('@', one)[-1]), destinations)))),
    INDEX by_timestamp timestamp TYPE minmax GRANULARITY 1,
    INDEX by_destination destinations TYPE bloom_filter(0.001) GRANULARITY 1,
    INDEX by_domain domains TYPE bloom_filter(0.001) GRANULARITY 1,
    PROJECTION by_identity
    (
        SELECT
            identity,
            detail,
            timestamp,
            session_id
        ORDER BY identity
    )
)
ENGINE = ReplacingMergeTree(precedence)
PARTITION BY toYYYYMM(stored_at)
PRIMARY KEY (toDate32(timestamp), session_id)
ORDER BY (toDate32(timestamp), session_id, identity)
TTL toDateTime(least(stored_at + toIntervalDay(36500), toDateTime('2100-01-01')))
SETTINGS index_granularity = 1024, min_compress_block_size = 8192, deduplicate_merge_projection_mode = 'rebuild', fsync_after_insert = 1, fsync_part_directory = 1, merge_with_ttl_timeout = 86400, materialize_ttl_recalculate_only = 1, auto_statistics_types = '', default_compression_codec = 'LZ4';
CREATE TABLE agentweir.framework_names
(
    `framework` LowCardinality(String),
    `id` String,
    `name` String,
    `tactics` Array(String),
    `new_id` String
)
ENGINE = ReplacingMergeTree
ORDER BY (framework, id)
SETTINGS index_granularity = 8192, auto_statistics_types = '', default_compression_codec = 'LZ4';
CREATE TABLE agentweir.traffic_counts
(
    `minute` DateTime('UTC') CODEC(Delta(4), LZ4),
    `topic` LowCardinality(String),
    `log_format` LowCardinality(String),
    `outcome` LowCardinality(String),
    `exception` LowCardinality(String),
    `batch_id` UInt64,
    `records` UInt64 CODEC(T64, LZ4),
    `events` UInt64 CODEC(T64, LZ4),
    `bytes` UInt64 CODEC(T64, LZ4),
    `hits` UInt64 CODEC(T64, LZ4),
    `guessed_keys` Map(String, UInt64)
)
ENGINE = ReplacingMergeTree
PARTITION BY toYYYYMM(minute)
ORDER BY (minute, topic, log_format, outcome, exception, batch_id)
TTL toDateTime(least(toDateTime64(minute, 0) + toIntervalDay(36500), toDateTime('2100-01-01')))
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, merge_with_ttl_timeout = 86400, materialize_ttl_recalculate_only = 1, index_granularity = 8192, auto_statistics_types = '', default_compression_codec = 'LZ4';
CREATE TABLE agentweir.incident_changes
(
    `incident_id` String,
    `changed_at` DateTime64(6, 'UTC') DEFAULT now64(6),
    `author` String,
    `status` Enum8('open' = 0, 'acknowledged' = 1, 'closed' = 2),
    `verdict` LowCardinality(String),
    `note` String,
    `severity` Enum8('informational' = 1, 'low' = 2, 'medium' = 3, 'high' = 4, 'critical' = 5),
    `stage` Enum8('attempted' = 0, 'followed' = 1),
    `outcome` Enum8('unknown' = 0, 'refused' = 1, 'succeeded' = 2)
)
ENGINE = MergeTree
ORDER BY (incident_id, changed_at)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 8192, auto_statistics_types = '', default_compression_codec = 'LZ4';
CREATE TABLE agentweir.stored_judgements
(
    `alert_id` String,
    `rule_id` LowCardinality(String),
    `kind` LowCardinality(String),
    `outcome` Enum8('unjudged' = 0, 'dismissed' = 1, 'confirmed' = 2),
    `cause` LowCardinality(String),
    `confidence` Float64,
    `judge` LowCardinality(String),
    `calls` UInt32,
    `session_id` String,
    `source` String,
    `queued_at` DateTime64(6, 'UTC'),
    `judged_at` DateTime64(6, 'UTC'),
    `consumer_group` LowCardinality(String),
    `rank` UInt8 MATERIALIZED toUInt8(outcome)
)
ENGINE = ReplacingMergeTree(rank)
ORDER BY (alert_id, kind)
TTL toDateTime(least(judged_at + toIntervalDay(36500), toDateTime('2100-01-01')))
SETTINGS index_granularity = 1024, fsync_after_insert = 1, fsync_part_directory = 1, merge_with_ttl_timeout = 86400, materialize_ttl_recalculate_only = 1, auto_statistics_types = '', default_compression_codec = 'LZ4';
CREATE TABLE agentweir.notified_incidents
(
    `route` LowCardinality(String),
    `incident_id` String,
    `severity` Enum8('informational' = 1, 'low' = 2, 'medium' = 3, 'high' = 4, 'critical' = 5),
    `stage` Enum8('attempted' = 0, 'followed' = 1),
    `outcome` Enum8('unknown' = 0, 'refused' = 1, 'succeeded' = 2),
    `last_detected_at` DateTime64(6, 'UTC'),
    `notified_at` DateTime64(6, 'UTC') DEFAULT now64(6)
)
ENGINE = ReplacingMergeTree(notified_at)
ORDER BY (route, incident_id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 8192, auto_statistics_types = '', default_compression_codec = 'LZ4';
CREATE TABLE agentweir.rule_definitions
(
    `definition_digest` String,
    `rule_version` Int64,
    `title` String,
    `description` String,
    `severity` Enum8('informational' = 1, 'low' = 2, 'medium' = 3, 'high' = 4, 'critical' = 5),
    `category` LowCardinality(String),
    `rule_status` LowCardinality(String),
    `maturity` LowCardinality(String),
    `method` LowCardinality(String),
    `source_type` LowCardinality(String),
    `actions` Array(String),
    `mappings` Array(Tuple(
        framework String,
        id String,
        strength String,
        context String)),
    `definition` String CODEC(ZSTD(1)),
    `rule_conditions` Array(Tuple(
        name String,
        reference String,
        field String,
        test String,
        description String,
        is_off Bool)) CODEC(ZSTD(1)),
    `tuning` Array(String),
    `exceptions` Array(Tuple(
        id String,
        reason String,
        expires String)),
    `tuning_effects` String CODEC(ZSTD(1))
)
ENGINE = ReplacingMergeTree
ORDER BY definition_digest
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 8192, auto_statistics_types = '', default_compression_codec = 'LZ4';
CREATE TABLE agentweir.ruleset_members
(
    `ruleset` LowCardinality(String),
    `digest` LowCardinality(String),
    `rule_id` LowCardinality(String),
    `state` LowCardinality(String),
    `reason` String,
    `origin` LowCardinality(String),
    `path` LowCardinality(String),
    `loaded_at` DateTime64(6, 'UTC'),
    `definition_digest` LowCardinality(String)
)
ENGINE = ReplacingMergeTree(loaded_at)
ORDER BY (ruleset, rule_id, digest)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 8192, auto_statistics_types = '', default_compression_codec = 'LZ4';
CREATE TABLE agentweir.schema_migrations
(
    `version` UInt32,
    `name` String,
    `applied_at` DateTime('UTC') DEFAULT now()
)
ENGINE = ReplacingMergeTree
ORDER BY version
SETTINGS index_granularity = 8192, auto_statistics_types = '', default_compression_codec = 'LZ4';
CREATE TABLE agentweir.stale_tuning
(
    `digest` LowCardinality(String),
    `file` String,
    `line` UInt32,
    `message` String
)
ENGINE = ReplacingMergeTree
ORDER BY (digest, file, line, message)
SETTINGS index_granularity = 8192, auto_statistics_types = '', default_compression_codec = 'LZ4';
CREATE VIEW agentweir.alerts
(
    `alert_id` String,
    `status` Enum8('alert' = 1, 'shadow' = 2, 'undecided' = 3),
    `timestamp` DateTime64(6, 'UTC'),
    `detected_at` DateTime64(6, 'UTC'),
    `rule_id` LowCardinality(String),
    `rule_version` Int64,
    `title` LowCardinality(String),
    `severity` Enum8('informational' = 1, 'low' = 2, 'medium' = 3, 'high' = 4, 'critical' = 5),
    `category` LowCardinality(String),
    `maturity` LowCardinality(String),
    `event_id` String,
    `event_type` LowCardinality(String),
    `session_id` String,
    `agent_id` LowCardinality(String),
    `tool_name` LowCardinality(String),
    `trace_id` String,
    `span_id` String,
    `field` LowCardinality(String),
    `conditions` Array(LowCardinality(String)),
    `evidence` String,
    `match_start` UInt32,
    `match_end` UInt32,
    `message` String,
    `actions` Array(LowCardinality(String)),
    `owasp_llm` Array(LowCardinality(String)),
    `owasp_agentic` Array(LowCardinality(String)),
    `mitre_atlas` Array(LowCardinality(String)),
    `nist_ai_rmf` Array(LowCardinality(String)),
    `iso_42001` Array(LowCardinality(String)),
    `eu_ai_act` Array(LowCardinality(String)),
    `mitre_attack` Array(LowCardinality(String)),
    `cwe` Array(LowCardinality(String)),
    `cve` Array(LowCardinality(String)),
    `ruleset` LowCardinality(String),
    `source` String,
    `log_format` LowCardinality(String),
    `record_digest` String,
    `text_path` String,
    `related_alerts` Array(String),
    `user_id` String,
    `server` LowCardinality(String),
    `nist_csf` Array(LowCardinality(String)),
    `owasp_ast` Array(LowCardinality(String)),
    `ghsa` Array(LowCardinality(String)),
    `confidence` Float64,
    `judge` LowCardinality(String),
    `judge_reason` String
)
AS SELECT *
FROM agentweir.hits
WHERE (status = 'alert') AND (row_id NOT IN (
    SELECT row_id
    FROM agentweir.superseded
));
CREATE VIEW agentweir.shadow_alerts
(
    `alert_id` String,
    `status` Enum8('alert' = 1, 'shadow' = 2, 'undecided' = 3),
    `timestamp` DateTime64(6, 'UTC'),
    `detected_at` DateTime64(6, 'UTC'),
    `rule_id` LowCardinality(String),
    `rule_version` Int64,
    `title` LowCardinality(String),
    `severity` Enum8('informational' = 1, 'low' = 2, 'medium' = 3, 'high' = 4, 'critical' = 5),
    `category` LowCardinality(String),
    `maturity` LowCardinality(String),
    `event_id` String,
    `event_type` LowCardinality(String),
    `session_id` String,
    `agent_id` LowCardinality(String),
    `tool_name` LowCardinality(String),
    `trace_id` String,
    `span_id` String,
    `field` LowCardinality(String),
    `conditions` Array(LowCardinality(String)),
    `evidence` String,
    `match_start` UInt32,
    `match_end` UInt32,
    `message` String,
    `actions` Array(LowCardinality(String)),
    `owasp_llm` Array(LowCardinality(String)),
    `owasp_agentic` Array(LowCardinality(String)),
    `mitre_atlas` Array(LowCardinality(String)),
    `nist_ai_rmf` Array(LowCardinality(String)),
    `iso_42001` Array(LowCardinality(String)),
    `eu_ai_act` Array(LowCardinality(String)),
    `mitre_attack` Array(LowCardinality(String)),
    `cwe` Array(LowCardinality(String)),
    `cve` Array(LowCardinality(String)),
    `ruleset` LowCardinality(String),
    `source` String,
    `log_format` LowCardinality(String),
    `record_digest` String,
    `text_path` String,
    `related_alerts` Array(String),
    `user_id` String,
    `server` LowCardinality(String),
    `nist_csf` Array(LowCardinality(String)),
    `owasp_ast` Array(LowCardinality(String)),
    `ghsa` Array(LowCardinality(String)),
    `confidence` Float64,
    `judge` LowCardinality(String),
    `judge_reason` String
)
AS SELECT *
FROM agentweir.hits
WHERE (status = 'shadow') AND (row_id NOT IN (
    SELECT row_id
    FROM agentweir.superseded
));
CREATE VIEW agentweir.undecided
(
    `alert_id` String,
    `status` Enum8('alert' = 1, 'shadow' = 2, 'undecided' = 3),
    `timestamp` DateTime64(6, 'UTC'),
    `detected_at` DateTime64(6, 'UTC'),
    `rule_id` LowCardinality(String),
    `rule_version` Int64,
    `title` LowCardinality(String),
    `severity` Enum8('informational' = 1, 'low' = 2, 'medium' = 3, 'high' = 4, 'critical' = 5),
    `category` LowCardinality(String),
    `maturity` LowCardinality(String),
    `event_id` String,
    `event_type` LowCardinality(String),
    `session_id` String,
    `agent_id` LowCardinality(String),
    `tool_name` LowCardinality(String),
    `trace_id` String,
    `span_id` String,
    `field` LowCardinality(String),
    `conditions` Array(LowCardinality(String)),
    `evidence` String,
    `match_start` UInt32,
    `match_end` UInt32,
    `message` String,
    `actions` Array(LowCardinality(String)),
    `owasp_llm` Array(LowCardinality(String)),
    `owasp_agentic` Array(LowCardinality(String)),
    `mitre_atlas` Array(LowCardinality(String)),
    `nist_ai_rmf` Array(LowCardinality(String)),
    `iso_42001` Array(LowCardinality(String)),
    `eu_ai_act` Array(LowCardinality(String)),
    `mitre_attack` Array(LowCardinality(String)),
    `cwe` Array(LowCardinality(String)),
    `cve` Array(LowCardinality(String)),
    `ruleset` LowCardinality(String),
    `source` String,
    `log_format` LowCardinality(String),
    `record_digest` String,
    `text_path` String,
    `related_alerts` Array(String),
    `user_id` String,
    `server` LowCardinality(String),
    `nist_csf` Array(LowCardinality(String)),
    `owasp_ast` Array(LowCardinality(String)),
    `ghsa` Array(LowCardinality(String)),
    `confidence` Float64,
    `judge` LowCardinality(String),
    `judge_reason` String
)
AS SELECT *
FROM agentweir.hits
WHERE (status = 'undecided') AND (row_id NOT IN (
    SELECT row_id
    FROM agentweir.superseded
));
CREATE VIEW agentweir.events
(
    `timestamp` DateTime64(6, 'UTC'),
    `session_id` String,
    `agent_id` LowCardinality(String),
    `user_id` String,
    `event_id` String,
    `event_type` LowCardinality(String),
    `tool_name` LowCardinality(String),
    `server` LowCardinality(String),
    `destinations` Array(String),
    `failed` Bool,
    `text` String,
    `source` String,
    `trace_id` String,
    `call_id` String,
    `text_path` String,
    `record_digest` String,
    `stored_at` DateTime64(6, 'UTC'),
    `stream` String,
    `position` UInt64,
    `place` UInt64,
    `domains` Array(String)
)
AS SELECT
    timestamp,
    session_id,
    agent_id,
    user_id,
    event_id,
    event_type,
    tool_name,
    server,
    destinations,
    failed,
    text,
    source,
    trace_id,
    call_id,
    text_path,
    record_digest,
    stored_at,
    replaceRegexpOne(source, '[:/][0-9]+(#[0-9]+)?$', '') AS stream,
    toUInt64OrZero(extract(source, '[:/]([0-9]+)(?:#[0-9]+)?$')) AS position,
    stored_events.place + (1000000 * toUInt64(greatest(toUInt32OrZero(extract(source, '#([0-9]+)$')), 1) - 1)) AS place,
    domains
FROM agentweir.stored_events
FINAL
WHERE identity != 18446744073709551615;
CREATE VIEW agentweir.framework_entries
(
    `framework` LowCardinality(String),
    `id` String,
    `name` String,
    `tactics` Array(String)
)
AS SELECT
    framework,
    id,
    name,
    tactics
FROM agentweir.framework_names
FINAL;
CREATE VIEW agentweir.framework_moves
(
    `framework` LowCardinality(String),
    `id` String,
    `new_id` String
)
AS SELECT
    framework,
    id,
    new_id
FROM agentweir.framework_names
FINAL
WHERE new_id != '';
CREATE VIEW agentweir.guessed_roles
(
    `minute` DateTime('UTC'),
    `topic` LowCardinality(String),
    `log_format` LowCardinality(String),
    `key` String,
    `texts` UInt64
)
AS SELECT
    minute,
    topic,
    log_format,
    key,
    sum(number) AS texts
FROM agentweir.traffic_counts
FINAL
ARRAY JOIN
    mapKeys(guessed_keys) AS key,
    mapValues(guessed_keys) AS number
GROUP BY
    minute,
    topic,
    log_format,
    key;
CREATE VIEW agentweir.suppressed_hits
(
    `minute` DateTime('UTC'),
    `topic` LowCardinality(String),
    `exception` LowCardinality(String),
    `hits` UInt64
)
AS SELECT
    minute,
    topic,
    exception,
    sum(hits) AS hits
FROM agentweir.traffic_counts
FINAL
WHERE exception != ''
GROUP BY
    minute,
    topic,
    exception;
CREATE VIEW agentweir.traffic
(
    `minute` DateTime('UTC'),
    `topic` LowCardinality(String),
    `log_format` LowCardinality(String),
    `outcome` LowCardinality(String),
    `records` UInt64,
    `events` UInt64,
    `bytes` UInt64,
    `role_guessed` UInt64
)
AS SELECT
    minute,
    topic,
    log_format,
    outcome,
    sum(records) AS records,
    sum(events) AS events,
    sum(bytes) AS bytes,
    sum(arraySum(mapValues(guessed_keys))) AS role_guessed
FROM agentweir.traffic_counts
FINAL
WHERE exception = ''
GROUP BY
    minute,
    topic,
    log_format,
    outcome;
CREATE VIEW agentweir.incidents
(
    `incident_id` String,
    `session_id` String,
    `agent_id` String,
    `stage` Enum8('attempted' = 0, 'followed' = 1),
    `outcome` Enum8('unknown' = 0, 'refused' = 1, 'succeeded' = 2),
    `severity` Enum8('informational' = 1, 'low' = 2, 'medium' = 3, 'high' = 4, 'critical' = 5),
    `status` Enum8('open' = 0, 'acknowledged' = 1, 'closed' = 2),
    `verdict` String,
    `alert_ids` Array(String),
    `title` String,
    `alert_count` UInt64,
    `rule_ids` Array(String),
    `user_id` String,
    `server` String,
    `trace_id` String,
    `started_at` DateTime64(6, 'UTC'),
    `ended_at` DateTime64(6, 'UTC'),
    `first_detected_at` DateTime64(6, 'UTC'),
    `last_detected_at` DateTime64(6, 'UTC'),
    `reopened` Bool,
    `note` String,
    `changed_by` String,
    `changed_at` Nullable(DateTime64(6, 'UTC'))
)
AS SELECT
    incident_id,
    its_session AS session_id,
    its_agent AS agent_id,
    CAST(toInt8(was_followed), 'Enum8(\'attempted\' = 0, \'followed\' = 1)') AS stage,
    CAST(multiIf(calls = 0, 0, successes > 0, 2, refusals >= calls, 1, 0), 'Enum8(\'unknown\' = 0, \'refused\' = 1, \'succeeded\' = 2)') AS outcome,
    its_severity AS severity,
    CAST(if(reopened, 0, toInt8(last_status)), 'Enum8(\'open\' = 0, \'acknowledged\' = 1, \'closed\' = 2)') AS status,
    if(reopened, '', last_verdict) AS verdict,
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
    toBool((last_status != 'open') AND ((its_severity > seen_severity) OR (was_followed > seen_followed) OR ((outcome = 'succeeded') > seen_succeeded))) AS reopened,
    last_note AS note,
    changed_by,
    last_changed_at AS changed_at
FROM
(
    SELECT *
    FROM
    (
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
            arraySort(groupArray(alert_id)) AS alert_ids,
            count() AS alert_count,
            arraySort(groupUniqArray(toString(rule_id))) AS rule_ids,
            min(timestamp) AS started_at,
            max(timestamp) AS ended_at,
            min(detected_at) AS first_detected_at,
            max(detected_at) AS last_detected_at
        FROM agentweir.hits
        WHERE (status = 'alert') AND (row_id NOT IN (
            SELECT row_id
            FROM agentweir.superseded
        ))
        GROUP BY incident_id
    ) AS grouped
    LEFT JOIN
    (
        SELECT
            incident_id,
            countIf(outcome = 'succeeded') AS successes,
            countIf(outcome = 'refused') AS refusals
        FROM agentweir.call_outcomes
        FINAL
        GROUP BY incident_id
    ) AS outcomes USING (incident_id)
) AS evidence
LEFT JOIN
(
    SELECT
        incident_id,
        argMax(status, changed_at) AS last_status,
        argMax(toString(verdict), changed_at) AS last_verdict,
        argMaxIf(note, changed_at, note != '') AS last_note,
        argMax(author, changed_at) AS changed_by,
        toNullable(max(changed_at)) AS last_changed_at,
        argMax(severity, changed_at) AS seen_severity,
        argMax(stage = 'followed', changed_at) AS seen_followed,
        argMax(outcome = 'succeeded', changed_at) AS seen_succeeded
    FROM agentweir.incident_changes
    GROUP BY incident_id
) AS changes USING (incident_id);
CREATE VIEW agentweir.judgements
(
    `alert_id` String,
    `rule_id` LowCardinality(String),
    `kind` LowCardinality(String),
    `outcome` Enum8('unjudged' = 0, 'dismissed' = 1, 'confirmed' = 2),
    `cause` LowCardinality(String),
    `confidence` Float64,
    `judge` LowCardinality(String),
    `calls` UInt32,
    `session_id` String,
    `source` String,
    `queued_at` DateTime64(6, 'UTC'),
    `judged_at` DateTime64(6, 'UTC')
)
AS SELECT
    alert_id,
    rule_id,
    kind,
    outcome,
    cause,
    confidence,
    judge,
    calls,
    session_id,
    source,
    queued_at,
    judged_at
FROM agentweir.stored_judgements
FINAL;
CREATE VIEW agentweir.rules
(
    `ruleset` LowCardinality(String),
    `digest` LowCardinality(String),
    `rule_id` LowCardinality(String),
    `state` LowCardinality(String),
    `reason` String,
    `rule_version` Int64,
    `title` String,
    `description` String,
    `severity` Enum8('informational' = 1, 'low' = 2, 'medium' = 3, 'high' = 4, 'critical' = 5),
    `category` LowCardinality(String),
    `rule_status` LowCardinality(String),
    `maturity` LowCardinality(String),
    `method` LowCardinality(String),
    `source_type` LowCardinality(String),
    `actions` Array(String),
    `mappings` Array(Tuple(
        framework String,
        id String,
        strength String,
        context String)),
    `origin` LowCardinality(String),
    `path` LowCardinality(String),
    `loaded_at` DateTime64(6, 'UTC'),
    `definition` String,
    `rule_conditions` Array(Tuple(
        name String,
        reference String,
        field String,
        test String,
        description String,
        is_off Bool)),
    `tuning` Array(String),
    `exceptions` Array(Tuple(
        id String,
        reason String,
        expires String)),
    `tuning_effects` String
)
AS SELECT
    ruleset,
    digest,
    rule_id,
    state,
    reason,
    rule_version,
    title,
    description,
    severity,
    category,
    rule_status,
    maturity,
    method,
    source_type,
    actions,
    mappings,
    origin,
    path,
    loaded_at,
    definition,
    rule_conditions,
    tuning,
    exceptions,
    tuning_effects
FROM
(
    SELECT *
    FROM agentweir.ruleset_members
    ORDER BY loaded_at DESC
    LIMIT 1 BY
        ruleset,
        rule_id
) AS members
INNER JOIN
(
    SELECT *
    FROM agentweir.rule_definitions
    FINAL
) AS definitions USING (definition_digest);
CREATE VIEW agentweir.rule_precision
(
    `rule_id` String,
    `closed` UInt64,
    `true_positive` UInt64,
    `false_positive` UInt64,
    `benign` UInt64,
    `precision` Float64
)
AS SELECT
    rule_id,
    count() AS closed,
    countIf(verdict = 'true_positive') AS true_positive,
    countIf(verdict = 'false_positive') AS false_positive,
    countIf(verdict = 'benign') AS benign,
    true_positive / closed AS precision
FROM
(
    SELECT
        arrayJoin(rule_ids) AS rule_id,
        verdict
    FROM agentweir.incidents
    WHERE status = 'closed'
)
GROUP BY rule_id;
CREATE VIEW agentweir.rule_mappings
(
    `ruleset` LowCardinality(String),
    `rule_id` LowCardinality(String),
    `framework` String,
    `id` String,
    `strength` String,
    `context` String
)
AS SELECT
    ruleset,
    rule_id,
    mapping.framework AS framework,
    mapping.id AS id,
    mapping.strength AS strength,
    mapping.context AS context
FROM agentweir.rules
ARRAY JOIN mappings AS mapping;
