"""``replay`` with rules that span events."""

from state_support import calls, span, write_rules


def test_replay_finds_what_spans_events_once(
    agentweir, kafka_env, clickhouse_url, broker, topic, query, tmp_path
):
    broker.create(topic, partitions=4)
    broker.send(topic, *calls("burst", 101), span("alone", 2, "TOOL", risk="high"))
    arguments = ["--since", "1h", "--rules", write_rules(tmp_path), "--clickhouse", clickhouse_url]
    for stored in ("Stored 2 new hits", "Stored 0 new hits"):
        assert stored in agentweir("replay", *arguments, env=kafka_env).stderr
    assert {row["rule_id"] for row in query("SELECT rule_id FROM alerts")} == {"APPROVAL", "BURST"}
