"""The counts of guessed roles, from a scan's result to the summary, the metrics and the rows."""

import pytest
from prometheus_client.parser import text_string_to_metric_families

from agentweir.counts.guessed_keys import LONGEST_KEY, MOST_KEYS, OTHER_KEYS
from agentweir.counts.tally import Tally
from agentweir.detect.result import ScanResult
from agentweir.events.model import Outcome, Record
from agentweir.store.traffic_counts import TrafficCounts
from agentweir.worker.telemetry.metrics import Metrics


def scanned(*keys, log_format="otlp", partition=0):
    record = Record(b"{}", f"kafka:logs/{partition}/0", f"kafka:logs/{partition}")
    return record, ScanResult(Outcome.SCANNED, log_format, "", len(keys), [], guessed_keys=keys)


def batch_of(*results):
    counts = TrafficCounts()
    for result in results:
        counts.add(*result)
    return counts


def series(metrics):
    families = text_string_to_metric_families(metrics.page().body.decode())
    [family] = [family for family in families if family.name == "agentweir_guessed_roles"]
    return {(one.labels["format"], one.labels["key"]): one.value for one in family.samples}


@pytest.mark.parametrize(
    ("key", "shown"),
    [
        ("*", "*"),
        ("attributes.gen_ai.my-key", "attributes.gen_ai.my-key"),
        ("message.\u5185\u5bb9", "message.\u5185\u5bb9"),
        ("messages.3.Dear Ann", "messages.N.?"),
        ("inbox/ann@example.com", "inbox/[REDACTED:email]"),
        ("keys.ghp_" + "aB3" * 12, "keys.[REDACTED:secret]"),
        ('a."} 1\nforged{b="', "a.?"),
        ("a.\x1b[2J.<b>.\ud800.\u3164", "a.?.?.?.?"),
        (OTHER_KEYS, "?"),
        ("a." * 100_000, "a." * (LONGEST_KEY // 2)),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_key_is_cleaned_for_the_metrics_and_the_store(key, shown):
    metrics, counts = Metrics(), batch_of(scanned(key, key))
    counts.add_to(metrics.tally)
    assert series(metrics) == {("otlp", shown): 2}
    assert [row.guessed_keys for row in counts.rows()] == [{shown: 2}]


def test_the_partitions_of_a_topic_share_a_row():
    counts = batch_of(scanned("a"), scanned("a", "b", partition=1), scanned(log_format="mcp"))
    assert [(row.log_format, row.records, row.guessed_keys) for row in counts.rows()] == [
        ("otlp", 2, {"a": 2, "b": 1}),
        ("mcp", 1, {}),
    ]


def test_a_flood_of_keys_is_bounded_and_loses_no_count():
    metrics = Metrics()
    batch_of(scanned("early")).add_to(metrics.tally)
    for name in "xyz":
        flood = batch_of(scanned(*(f"{name}{number}" for number in range(1_000))))
        flood.add_to(metrics.tally)
        [row] = flood.rows()
        assert (len(row.guessed_keys), sum(row.guessed_keys.values())) == (MOST_KEYS + 1, 1_000)
    after = batch_of(scanned("early", "late"), scanned("late", log_format="mcp"))
    after.add_to(metrics.tally)

    found = series(metrics)
    assert (found.pop(("mcp", "late")), found["otlp", "early"]) == (1, 2)
    assert (len(found), sum(found.values())) == (MOST_KEYS + 1, 3_003)
    assert found["otlp", OTHER_KEYS] == 3_003 - 2 - (MOST_KEYS - 1)
    assert after.rows()[0].guessed_keys == {"early": 1, "late": 1}


def test_the_summary_lists_the_commonest_keys():
    tally = Tally()
    tally.add(*scanned(*"abcdefgfgg"))
    tally.add(*scanned(log_format="mcp"))
    assert tally.lines()[1:] == [
        "  mcp: 1 scanned",
        "  otlp: 1 scanned",
        "  otlp: role guessed for 10 texts: 3 under g, 2 under f, 1 under a, 1 under b, 1 under c, 2 more",
    ]
