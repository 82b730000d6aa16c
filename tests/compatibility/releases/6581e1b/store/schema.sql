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
    INDEX by_detected_at detected_at TYPE minmax GRANULARITY 1,
    INDEX by_timestamp timestamp TYPE minmax GRANULARITY 1,
    INDEX by_alert alert_id TYPE bloom_filter(0.01) GRANULARITY 8,
    INDEX by_session session_id TYPE bloom_filter(0.01) GRANULARITY 1,
    INDEX by_agent agent_id TYPE bloom_filter(0.01) GRANULARITY 1,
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
    `hits` UInt64 CODEC(T64, LZ4)
)
ENGINE = ReplacingMergeTree
PARTITION BY toYYYYMM(minute)
ORDER BY (minute, topic, log_format, outcome, exception, batch_id)
TTL toDateTime(least(toDateTime64(minute, 0) + toIntervalDay(36500), toDateTime('2100-01-01')))
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, merge_with_ttl_timeout = 86400, materialize_ttl_recalculate_only = 1, index_granularity = 8192, auto_statistics_types = '', default_compression_codec = 'LZ4';
CREATE TABLE agentweir.framework_names
(
    `framework` LowCardinality(String),
    `id` String,
    `name` String,
    `tactics` Array(String)
)
ENGINE = ReplacingMergeTree
ORDER BY (framework, id)
SETTINGS index_granularity = 8192, auto_statistics_types = '', default_compression_codec = 'LZ4';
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
        expires String))
)
ENGINE = ReplacingMergeTree
ORDER BY definition_digest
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
        expires String))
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
    exceptions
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
    `related_alerts` Array(String)
)
AS SELECT *
FROM agentweir.hits
WHERE (status = 'alert') AND (row_id NOT IN (
    SELECT row_id
    FROM agentweir.superseded
));
CREATE VIEW agentweir.traffic
(
    `minute` DateTime('UTC'),
    `topic` LowCardinality(String),
    `log_format` LowCardinality(String),
    `outcome` LowCardinality(String),
    `records` UInt64,
    `events` UInt64,
    `bytes` UInt64
)
AS SELECT
    minute,
    topic,
    log_format,
    outcome,
    sum(records) AS records,
    sum(events) AS events,
    sum(bytes) AS bytes
FROM agentweir.traffic_counts
FINAL
WHERE exception = ''
GROUP BY
    minute,
    topic,
    log_format,
    outcome;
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
    `related_alerts` Array(String)
)
AS SELECT *
FROM agentweir.hits
WHERE (status = 'undecided') AND (row_id NOT IN (
    SELECT row_id
    FROM agentweir.superseded
));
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
    `related_alerts` Array(String)
)
AS SELECT *
FROM agentweir.hits
WHERE (status = 'shadow') AND (row_id NOT IN (
    SELECT row_id
    FROM agentweir.superseded
));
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
CREATE VIEW agentweir.framework_entries
(
    `framework` LowCardinality(String),
    `id` String,
    `name` String,
    `tactics` Array(String)
)
AS SELECT *
FROM agentweir.framework_names
FINAL;
