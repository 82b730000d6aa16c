-- The new columns come last, so that those of SELECT * keep their places.
-- This release writes them all. The defaults read them from what earlier releases wrote, as
-- alerts/earlier_releases.py does: for an old row when it is read or merged, and for an old
-- worker's row when it is inserted. So no row is rewritten, and there is nothing to wait for.
ALTER TABLE hits
    ADD COLUMN IF NOT EXISTS method LowCardinality(String) DEFAULT multiIf(
        field != '' OR empty(conditions), if(conditions = ['semantic'], 'semantic', 'pattern'),
        length(conditions) > 1, 'correlation',
        conditions[1] IN ('destination', 'value', 'phrase', 'action', 'link')
            AND startsWith(evidence, 'Tied by '), 'provenance',
        conditions[1] IN ('behavioral', 'tool_change'), conditions[1],
        match(conditions[1], '^(forbid|require|invariant)[.]'), 'trace',
        'correlation'),
    ADD COLUMN IF NOT EXISTS tie LowCardinality(String) DEFAULT
        if(method = 'provenance', conditions[1], ''),
    ADD COLUMN IF NOT EXISTS value_kind LowCardinality(String) DEFAULT if(method = 'provenance',
        transform(
            extract(evidence, '^Tied by (an address at|[^:\\n]*)'),
            ['an address', 'an address at', 'a host or a file''s name', 'a path',
                'an account or an id', 'a phrase', 'a command', 'the action'],
            ['address', 'domain', 'host_or_file', 'path', 'id', 'phrase', 'command', 'action'],
            ''),
        ''),
    ADD COLUMN IF NOT EXISTS tied_value String DEFAULT if(method = 'provenance',
        extract(evidence, '^Tied by (?:an address at|[^:\\n]*:) ([^\\n]*)'), '') CODEC(ZSTD),
    -- The label has the tool's name, with one space for each run of what Python takes for spaces.
    ADD COLUMN IF NOT EXISTS action_text String DEFAULT if(method = 'provenance',
        substring(splitByChar('\n', evidence)[2], 2 + length(multiIf(
            conditions[1] = 'link', 'Answer:',
            tool_name = '', 'Call: a tool',
            arrayStringConcat(arrayPushFront(
                extractAll(tool_name, '[^\\pZ\\t-\\r\\x1c-\\x1f\\x{85}]+'), 'Call:'), ' ')))),
        '') CODEC(ZSTD),
    ADD COLUMN IF NOT EXISTS passage_source String DEFAULT if(method = 'provenance',
        extract(evidence, '\\nPassage at (.+?[0-9]) \\([^()]*\\)(?:: |$)'), ''),
    ADD COLUMN IF NOT EXISTS passage_text String DEFAULT if(method = 'provenance',
        extract(evidence, '\\nPassage at .+?[0-9] \\([^()]*\\): (.*)'), '') CODEC(ZSTD),
    ADD COLUMN IF NOT EXISTS suspected_by String DEFAULT if(method = 'provenance',
        extract(evidence, '\\nPassage at .+?[0-9] \\(([^()]*)\\)(?:: |$)'), '');

-- The stage now goes by the method. The values that rows already have stay true.
ALTER TABLE hits
    MODIFY COLUMN is_followed Bool MATERIALIZED method = 'provenance',
    MODIFY COLUMN is_followed_call Bool MATERIALIZED method = 'provenance' AND tie != 'link';

-- A view keeps the columns that * stood for when it was made.
CREATE OR REPLACE VIEW alerts AS
SELECT * FROM hits WHERE status = 'alert' AND row_id NOT IN (SELECT row_id FROM superseded);

CREATE OR REPLACE VIEW shadow_alerts AS
SELECT * FROM hits WHERE status = 'shadow' AND row_id NOT IN (SELECT row_id FROM superseded);

CREATE OR REPLACE VIEW undecided AS
SELECT * FROM hits WHERE status = 'undecided' AND row_id NOT IN (SELECT row_id FROM superseded);
