import copy
import json
import random
from datetime import UTC, datetime

import pytest
from dialect_records import ALL_RECORDS
from log_records import KIND, NEEDLE, SAMPLING, TEXT, call, chat, rpc, span, user

from agentweir import AgentweirError
from agentweir.base.times import parse_time
from agentweir.events.model import Record
from agentweir.events.reader import RecordReader
from agentweir.kafka.produce import sessions_of

POISONED = {"content": [TEXT]}
MOMENT = datetime(2026, 9, 21, 14, 13, 20, tzinfo=UTC)


@pytest.mark.parametrize(("log_format", "field", "record"), ALL_RECORDS)
def test_text_is_found_once_in_its_field(scan, log_format, field, record):
    result = scan(record)
    assert (result.outcome, result.log_format) == ("scanned", log_format)
    assert [hit.field for hit in result.hits] == [field]


@pytest.mark.parametrize(
    ("record", "outcome"),
    [
        (b"", "without_text"),
        (rpc(method="ping"), "without_text"),
        (rpc(result={"content": [{"type": "image", "data": "cmVk"}]}), "without_text"),
        (span({KIND: "LLM", "input.value": "__REDACTED__"}), "without_text"),
        ({"type": "llm_input", "content": None}, "without_text"),
        (b"42", "unrecognised"),
        (b"not json", "broken"),
        (b"\n\x03abc", "broken"),
    ],
)
def test_every_record_has_an_outcome(scan, record, outcome):
    assert scan(record).outcome == outcome


@pytest.mark.parametrize(
    "record",
    [
        {"a": {"b": [NEEDLE]}},
        {"type": "novel", "content": NEEDLE},
        {"type": "llm_input", "text": NEEDLE},
        {"log": NEEDLE},
        [call(), NEEDLE],
    ],
)
def test_an_unrecognised_record_is_scanned_as_tool_output(scan, record):
    result = scan(record)
    assert (result.outcome, [hit.field for hit in result.hits]) == (
        "unrecognised",
        ["tool_response"],
    )


def test_limits_are_named(new_scan):
    scan = new_scan(max_bytes=300_000, max_depth=10)
    assert "300,000 bytes (max_record_bytes)" in scan({"a": "x" * 300_000}).reason
    assert scan(b"[" * 10 + b"]" * 10).outcome == "unrecognised"
    for depth in (11, 100_000):
        assert "10 levels (max_depth)" in scan(b"[" * depth + b"]" * depth).reason


def test_a_response_is_named_after_its_own_request(scan):
    scan(call(1, "first"), key=b"a")
    scan(call(1, "second"), key=b"b")
    scan(call("1", "third"), key=b"a")
    scan(rpc(1, method="sampling/createMessage", params={}), key=b"a")
    scan(rpc(1, result={"role": "assistant", "model": "m"}), key=b"a")
    assert scan(rpc(1, result=POISONED), key=b"a").hits[0].tool_name == "first"
    assert scan(rpc(1, result=POISONED), key=b"c").hits[0].tool_name == ""


def test_a_result_cannot_pose_as_the_clients_answer(scan):
    scan(call())
    [hit] = scan(rpc(result=POISONED | {"role": "assistant", "model": "m"})).hits
    assert (hit.field, hit.tool_name) == ("tool_response", "fetch")


def test_a_wrapped_record_that_is_delivered_twice_alerts_once(scan):
    wrapped = [{"record_id": number, "message": rpc(result=POISONED)} for number in (1, 1, 2)]
    first, again, other = (scan(record).hits[0].alert_id for record in wrapped)
    assert first == again != other


def test_a_long_key_is_not_copied_into_every_path():
    record = rpc(result={"inputRequests": {"k" * 10_000: SAMPLING}})
    [event] = RecordReader().read(Record(json.dumps(record).encode(), "")).events
    assert len(event.path) < 200


def test_the_key_that_produce_gives_changes_no_alert(new_scan):
    for _, _, record in ALL_RECORDS:
        for label in ({"session_id": "k"}, {"sessionId": 0}) if isinstance(record, dict) else ():
            data = json.dumps(record | label).encode()
            [keyed], [plain] = (
                new_scan()(data, key=sessions_of(data)[0]).hits,
                new_scan()(data).hits,
            )
            assert (keyed.alert_id, keyed.session_id) == (plain.alert_id, plain.session_id), data


def test_the_result_of_a_task_is_named_after_its_call(scan):
    scan(call(1, "slow"))
    scan(rpc(1, result={"task": {"taskId": "t", "status": "working"}}))
    scan(rpc(2, method="tasks/result", params={"taskId": "t"}))
    assert scan(rpc(2, result=POISONED)).hits[0].tool_name == "slow"


def test_an_inferred_name_does_not_change_the_alert_id(new_scan):
    paired, alone = new_scan(), new_scan()
    paired(call())
    alone(b"")
    [named], [unnamed] = (scan(rpc(result=POISONED)).hits for scan in (paired, alone))
    assert (named.tool_name, unnamed.tool_name) == ("fetch", "")
    assert named.alert_id == unnamed.alert_id


def test_kafka_supplies_only_what_a_record_lacks(scan):
    kafka = {"key": b"k", "headers": [("X-Agent-Id", b"bot")], "timestamp_ms": 1_790_000_000_000}
    [bare] = scan(rpc(result=POISONED), **kafka).hits
    assert (bare.session_id, bare.agent_id, bare.timestamp) == ("k", "bot", MOMENT)
    [headed] = scan(rpc(result=POISONED), key=b"k", headers=[("Mcp-Session-Id", b"h")]).hits
    assert headed.session_id == "h"
    wrapped = {"session_id": "w", "time": "2020-01-01", "log": json.dumps(rpc(result=POISONED))}
    [own] = scan(wrapped, **kafka).hits
    assert (own.session_id, own.timestamp.year) == ("w", 2020)


@pytest.mark.parametrize(
    "written",
    [
        *("2026-09-21T14:13:20Z", "2026-09-21 14:13:20", "2026-09-21t16:13:20.000000000+0200"),
        *(1790000000, 1790000000.0, "1790000000000", 1790000000 * 10**6, str(1790000000 * 10**9)),
    ],
)
def test_times(written):
    assert parse_time(written) == MOMENT


@pytest.mark.parametrize(
    "absurd", [0, -1, True, 1e300, 10**400, "9999-12-31", "0001-01-01", "soon", []]
)
def test_an_absurd_time_falls_back_to_the_records(scan, absurd):
    event = {"type": "llm_input", "content": NEEDLE, "timestamp": absurd}
    assert scan(event, timestamp_ms=1_790_000_000_000).hits[0].timestamp == MOMENT


def test_a_format_can_be_forced(new_scan):
    both = chat(user(NEEDLE)) | {"type": "llm_input", "content": "hay"}
    assert [hit.log_format for hit in new_scan()(both).hits] == ["agentweir"]
    assert [hit.log_format for hit in new_scan(log_format="model_api")(both).hits] == ["model_api"]
    assert new_scan(log_format="claude_code_hook")({"prompt": NEEDLE}).hits[0].field == "user_input"
    assert new_scan(log_format="mcp")(both).outcome == "unrecognised"
    with pytest.raises(AgentweirError, match="use auto, agentweir, a2a, mcp"):
        new_scan(log_format="nope")


def test_an_in_house_format(new_scan, tmp_path):
    mapping = tmp_path / "mapping.yaml"
    mapping.write_text(
        "formats:\n"
        "  - name: gateway\n"
        "    when: {kind: step}\n"
        "    session_id: ctx.run.id\n"
        "    tool_name: steps.0.tool\n"
        "    text: {tool_response: steps.*.out.text}\n"
    )
    steps = [{"tool": "web"}, {"out": json.dumps({"text": NEEDLE})}]
    record = {"kind": "step", "ctx": {"run.id": 5}, "steps": steps}
    scan = new_scan(mapping=mapping)
    [hit] = scan(record).hits
    assert (hit.log_format, hit.session_id, hit.tool_name) == ("gateway", "5", "web")
    assert hit.text_path == "/steps/1/out/text"
    assert scan(record | {"kind": "other"}).outcome == "unrecognised"
    mapping.write_text("formats:\n  - name: a\n    sesion_id: b\n")
    with pytest.raises(AgentweirError, match=r":3: unknown key 'sesion_id': did you mean"):
        new_scan(mapping=mapping)


def mutated(value, chance):
    """Replaces, drops, retypes or transplants one value somewhere within."""
    holders, pending = [], [value]
    while pending:
        if isinstance(item := pending.pop(), dict | list) and item:
            holders.append(item)
            pending += item.values() if isinstance(item, dict) else item
    if holders:
        holder = chance.choice(holders)
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        old, other = holder[key], copy.deepcopy(chance.choice(ALL_RECORDS)[2])
        odd = [None, True, -1, 1e308, 10**30, "", "\ud83d", "[{", [], {}, [None], [[]], {"": {}}]
        holder[key] = chance.choice([*odd, [old], {"x": old}, json.dumps(old), other, other])
        if chance.random() < 0.1:
            del holder[key]
    return value


def test_no_mutated_record_makes_a_reader_raise(scan):
    chance = random.Random(4)
    for _ in range(15_000):
        record = copy.deepcopy(chance.choice(ALL_RECORDS)[2])
        for _ in range(chance.randint(1, 4)):
            record = mutated(record, chance)
        data = bytearray(json.dumps(record).encode())
        if damaged := chance.random() < 0.1:
            data[chance.randrange(len(data))] = chance.randrange(256)
        result = scan(bytes(data))
        assert "agentweir failed" not in result.reason, data
        assert damaged or result.outcome != "broken", data
        assert (result.events > 0) or result.outcome != "scanned"
        assert all(json.loads(hit.to_json()) for hit in result.hits)
