"""A call or a result that a log reports several times is one event."""

import json

import pytest
from dialect_records import codex, cursor, gemini, transcript
from log_records import KIND, NEEDLE, assistant, attributes, chat, line, litellm, span, user

from agentweir.events.model import Record
from agentweir.events.reader import RecordReader

CALL_ID = "call_0123456789abcdef"
ARGUMENTS = {"to": NEEDLE, "copies": 2}
RESULT = {"page": NEEDLE}


def entry(number, values, trace=1, parent=0):
    ids = {"traceId": f"{trace:032x}", "spanId": f"{number:016x}", "parentSpanId": f"{parent:016x}"}
    times = dict.fromkeys(("startTimeUnixNano", "endTimeUnixNano"), f"{1790000000 + number}")
    return ids | times | {"attributes": attributes(values)}


def batch(*entries):
    resource = {"attributes": attributes({"service.name": "shop"})}
    return {"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": list(entries)}]}]}


def turn(call_id=CALL_ID, start=1, trace=1, labels=None, later=()):
    """The model's call, the tool's span, and the next model call, each in its own spelling."""
    function = {"name": "f", "arguments": json.dumps(ARGUMENTS, indent=1)}
    asked = assistant(None, tool_calls=[{"id": call_id, "function": function}])
    answered = {"role": "tool", "tool_call_id": call_id, "content": json.dumps(RESULT, indent=2)}
    tool = {"gen_ai.tool.name": "f", "gen_ai.tool.call.id": call_id}
    tool |= {"gen_ai.tool.call.arguments": json.dumps(ARGUMENTS)}
    steps = (
        {"gen_ai.output.messages": json.dumps([asked])},
        tool | {"gen_ai.tool.call.result": json.dumps(RESULT)},
        {"gen_ai.input.messages": json.dumps([user("hi"), asked, answered, *later])},
    )
    return [entry(n, values | (labels or {}), trace) for n, values in enumerate(steps, start)]


def alerts(scan, records):
    """The field of each distinct alert."""
    return sorted({h.alert_id: h.field for r in records for h in scan(r).hits}.values())


ONCE_EACH = ["tool_args", "tool_response"]
SESSION = {"session.id": "s"}


@pytest.mark.parametrize("call_id", [CALL_ID, "c1", ""])
@pytest.mark.parametrize("labels", [SESSION, {}], ids=["session", "trace"])
def test_the_spans_of_a_turn_tell_of_one_call_and_one_result(new_scan, call_id, labels):
    spans = turn(call_id, labels=labels)
    assert alerts(new_scan(), [batch(*spans)]) == ONCE_EACH
    assert alerts(new_scan(), map(batch, spans)) == ONCE_EACH
    assert alerts(new_scan(), map(batch, reversed(spans))) == ONCE_EACH


@pytest.mark.parametrize("labels", [SESSION, {}], ids=["session", "trace"])
def test_the_next_turn_resends_them_in_a_trace_of_its_own(scan, labels):
    resent = turn(start=4, trace=2, labels=labels, later=[assistant("Done"), user("And?")])[-1]
    assert alerts(scan, [batch(*turn(labels=labels)), batch(resent)]) == ONCE_EACH


def test_the_same_call_made_again_is_another(scan):
    twice = turn(labels=SESSION)[:2] + turn(CALL_ID + "2", start=4, labels=SESSION)[:2]
    assert alerts(scan, [batch(*twice)]) == sorted(ONCE_EACH * 2)


def test_two_sessions_are_never_merged(scan):
    batches = [batch(*turn(trace=n, labels={"session.id": f"s{n}"})) for n in (1, 2)]
    assert alerts(scan, batches) == sorted(ONCE_EACH * 2)


def test_a_redelivered_batch_keeps_its_ids_even_on_another_worker(new_scan):
    record, scan = batch(*turn(labels=SESSION)), new_scan()
    first, again, elsewhere = (
        {h.alert_id for h in s(record).hits} for s in (scan, scan, new_scan())
    )
    assert first == again == elsewhere


def test_a_harmless_first_report_does_not_hide_a_second(scan):
    call, _, resent = turn(labels=SESSION)
    cut = {"gen_ai.tool.call.id": CALL_ID, "gen_ai.tool.call.result": "a re"} | SESSION
    assert alerts(scan, [batch(call, entry(2, cut), resent)]) == ONCE_EACH


def test_an_error_that_rises_through_a_trace_alerts_once(scan):
    failed = [entry(1, {"gen_ai.tool.name": "f"}), entry(2, {}), entry(3, {})]
    spans = [each | {"status": {"code": 2, "message": NEEDLE}} for each in failed]
    assert alerts(scan, [batch(*spans)]) == ["tool_response"]


def labels_of(reader, record):
    events = reader.read(Record(json.dumps(record).encode(), "log:1", "log")).events
    return {(e.session_id, e.agent_id, e.user_id) for e in events if e.content}


def test_the_labels_of_one_span_hold_for_its_trace():
    root = entry(9, SESSION | {"gen_ai.agent.name": "bot", "user.id": "ann"})
    assert labels_of(RecordReader(), batch(*turn(), root)) == {("s", "bot", "ann")}
    reader = RecordReader()
    labels_of(reader, batch(root))
    assert labels_of(reader, batch(*turn())) == {("s", "bot", "ann")}
    assert labels_of(reader, batch(*turn(trace=2))) == {(f"{2:032x}", "shop", "")}


def test_a_span_takes_the_agent_of_its_nearest_ancestor():
    tool = entry(3, {KIND: "TOOL", "output.value": "Done today"}, parent=2)
    helper = entry(2, {"agent.name": "helper"}, parent=1)
    spans = batch(entry(1, SESSION | {"agent.name": "lead"}), helper, tool)
    assert labels_of(RecordReader(), spans) == {("s", "helper", "")}


def test_a_session_that_is_named_late_does_not_cut_its_trace_in_two():
    reader, (call, tool, _) = RecordReader(), turn()
    before = labels_of(reader, batch(call))
    assert labels_of(reader, batch(tool, entry(9, SESSION))) == before


def test_parents_in_a_circle_are_read(scan):
    spans = entry(1, {"input.value": NEEDLE}, parent=2), entry(2, {}, parent=1)
    assert alerts(scan, [batch(*spans)]) == ["user_input"]


CODEX_CALL = {"type": "function_call", "name": "shell", "call_id": CALL_ID}
GEMINI_CALL = {"id": CALL_ID, "name": "f", "args": ARGUMENTS}
BASH = {"type": "tool_result", "tool_use_id": CALL_ID, "content": f"{NEEDLE} and more"}
REPEATS = {
    "codex, for the model and the screen": (
        codex("session_meta", id="s"),
        codex("response_item", **CODEX_CALL, arguments=json.dumps({"command": [NEEDLE]})),
        codex("event_msg", type="exec_command_begin", call_id=CALL_ID, command=[NEEDLE]),
        codex("event_msg", type="exec_command_end", call_id=CALL_ID, command=[NEEDLE]),
    ),
    "gemini cli, as a call moves on": (
        {"sessionId": "s", "projectHash": "p"},
        gemini("gemini", "", toolCalls=[GEMINI_CALL | {"status": "executing"}]),
        gemini("gemini", "", toolCalls=[GEMINI_CALL | {"status": "success"}]),
    ),
    "cursor, before and after": (
        cursor("beforeShellExecution", command=NEEDLE),
        cursor("afterShellExecution", command=NEEDLE, output="ok"),
    ),
    "claude code, a command's progress and result": (
        transcript("progress", uuid="p1", parentToolUseID=CALL_ID, data={"output": NEEDLE}),
        transcript("progress", uuid="p2", parentToolUseID=CALL_ID, data={"output": f"{NEEDLE} a"}),
        line("user", [BASH]),
    ),
    "claude code, a sub-agent's line in two files": (
        transcript("progress", uuid="p", data={"agentId": "a", "message": line("user", [BASH])}),
        line("user", [BASH], agentId="a"),
    ),
}


@pytest.mark.parametrize("records", REPEATS.values(), ids=REPEATS)
def test_a_coding_agent_tells_of_one_thing_several_times(scan, records):
    assert len(alerts(scan, records)) == 1


def test_a_command_that_is_run_again_alerts_again(scan):
    assert len(alerts(scan, REPEATS["cursor, before and after"] * 2)) == 2


def test_litellm_sessions_in_the_trace_id_are_told_apart(scan):
    calls = [litellm(messages=[user(NEEDLE)], trace_id=trace, id=trace) for trace in "ab"]
    assert len(alerts(scan, calls)) == 2


@pytest.mark.parametrize(
    ("record", "labels"),
    [
        (chat(user(NEEDLE), user="ann"), ("ann", "")),
        (litellm(messages=NEEDLE, end_user="ann"), ("ann", "")),
        (cursor("beforeSubmitPrompt", prompt=NEEDLE, user_email="ann"), ("ann", "")),
        (span({"tool.name": "f", "input.value": NEEDLE, "mcp.server.name": "web"}), ("", "web")),
        (line("assistant", [{"type": "tool_use", "name": "mcp__web__f", "input": ARGUMENTS}]), ("", "web")),
    ],
)  # fmt: skip
def test_the_user_and_the_server_are_read(scan, record, labels):
    [hit] = scan(record).hits
    assert (hit.user_id, hit.server) == labels
