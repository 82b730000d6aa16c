import json
import random
import socket
import subprocess
import threading

import pytest
from aiokafka import AIOKafkaProducer, errors
from aiokafka.client import AIOKafkaClient

from agentweir.events.model import Record
from agentweir.kafka.clients import StreamError
from agentweir.kafka.produce import produce, sessions_of
from agentweir.settings import Settings
from kafka_support import BROKEN, event, eventually


@pytest.mark.parametrize(
    ("data", "key"),
    [
        (b'{"session_id": "s1"}', b"s1"),
        (b'{"sessionId": "s2"}', b"s2"),
        (b'{"session_id": 7}', b"7"),
        (b'{"session_id": "", "id": "e1"}', None),
        (b'{"session_id": {"nested": 1}}', None),
        (b'["session_id"]', None),
        (BROKEN, None),
    ],
)
def test_only_a_session_id_becomes_a_key(data, key):
    assert sessions_of(data)[0] == key


def test_records_arrive_as_they_are_and_a_session_stays_in_order(
    agentweir, kafka_env, broker, topic, tmp_path
):
    records = [event(f"turn  {n}", session_id=f"s{n % 10}") for n in range(100)]
    (tmp_path / "log.jsonl").write_bytes(b"\n".join([*records, event("no session")]))
    done = agentweir("produce", tmp_path / "log.jsonl", env=kafka_env)
    assert done.returncode == 0, done.stderr
    assert f"Sent 101 records to {topic}." in done.stderr
    messages = broker.messages(topic)
    for session in range(10):
        own = [message for message in messages if message.key == b"s%d" % session]
        assert [message.value for message in own] == records[session::10]
        assert len({message.partition for message in own}) == 1
    assert [message.value for message in messages if message.key is None] == [event("no session")]
    assert len({message.partition for message in messages}) > 1


def test_json_rpc_without_a_session_stays_in_order_without_a_key(agentweir, kafka, broker, topic):
    lines = [json.dumps({"jsonrpc": "2.0", "id": n, "method": "ping"}) for n in range(50)]
    done = agentweir("produce", "-", "--kafka", kafka, "--topic", topic, input="\n".join(lines))
    assert done.returncode == 0, done.stderr
    messages = broker.messages(topic)
    assert [message.value.decode() for message in messages] == lines
    assert {(message.key, message.partition) for message in messages} == {
        (None, messages[0].partition)
    }


def test_refused_and_unreadable_records_are_named_and_the_rest_is_sent(
    agentweir, kafka_env, broker, topic, tmp_path
):
    broker.create(topic, max_bytes=2_000)
    log, archive = tmp_path / "log.jsonl", tmp_path / "cut.jsonl.gz"
    log.write_bytes(
        b"\n".join([event("first"), event(random.randbytes(5_000).hex()), event("last")])
    )
    archive.write_bytes(b"\x1f\x8b\x08")
    done = agentweir("produce", archive, log, env=kafka_env)
    assert done.returncode == 2
    assert f"{archive}:1: cannot read" in done.stderr
    assert f"{log}:2: refused by Kafka" in done.stderr
    assert "2 not sent" in done.stderr
    assert [message.value for message in broker.messages(topic)] == [event("first"), event("last")]


@pytest.mark.parametrize(
    ("setting", "status"), [({}, 0), ({"AGENTWEIR_KAFKA_COMPRESSION": "none"}, 2)]
)
def test_records_are_compressed(agentweir, kafka_env, broker, topic, setting, status):
    broker.create(topic, max_bytes=2_000)
    done = agentweir("produce", "-", input=event(" " * 50_000).decode(), env=kafka_env | setting)
    assert done.returncode == status, done.stderr


def test_a_pipe_is_sent_while_it_is_still_open(agentweir_command, kafka, broker, topic):
    broker.create(topic)
    command = [*agentweir_command, "produce", "-", "--kafka", kafka, "--topic", topic]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as producing:
        producing.stdin.write(event("hello") + b"\n")
        producing.stdin.flush()
        [message] = eventually(lambda: broker.messages(topic))
    assert (message.value, producing.returncode) == (event("hello"), 0)


@pytest.fixture
def failed_requests(monkeypatch):
    """Records do not reach the broker while this list has an entry. Each attempt adds one."""
    failed, send = [], AIOKafkaClient.send

    async def send_unless_away(client, node, request, **options):
        if failed and type(request).__name__ == "ProduceRequest":
            failed.append(request)
            raise errors.NodeNotReadyError
        return await send(client, node, request, **options)

    def impatient(**options):
        return AIOKafkaProducer(**options | {"request_timeout_ms": 500})

    monkeypatch.setattr(AIOKafkaClient, "send", send_unless_away)
    monkeypatch.setattr("agentweir.kafka.publisher.AIOKafkaProducer", impatient)
    monkeypatch.setattr("agentweir.kafka.produce._SILENCE_SECONDS", 0.3)
    return failed


def test_a_stream_waits_out_an_outage(kafka, broker, topic, failed_requests, caplog):
    broker.create(topic)
    lines, read, read_in_outage = [b"%d" % n + b" " * 10_000 for n in range(600)], [], []

    def stream():
        for number, line in enumerate(lines):
            if number == 200:
                failed_requests.append("away")
            read.append(line)
            yield Record(line, f"stdin:{number + 1}")

    def come_back():
        eventually(lambda: len(failed_requests) > 15)
        read_in_outage.append(len(read))
        failed_requests.clear()

    threading.Thread(target=come_back, daemon=True).start()
    assert produce(stream(), Settings(kafka=kafka), topic, print, is_stream=True).sent == 600
    assert read_in_outage[0] < 400
    assert [message.value for message in broker.messages(topic)] == lines
    assert "Kafka does not answer; reading waits" in caplog.text


def test_a_file_stops_at_an_outage_and_names_the_record(kafka, broker, topic, failed_requests):
    broker.create(topic)
    failed_requests.append("away")
    with pytest.raises(StreamError, match=r"log:1: .* may not be in Kafka"):
        produce([Record(b"{}", "log:1")], Settings(kafka=kafka), topic, print)


def test_a_topic_that_cannot_be_created_is_named(agentweir, kafka):
    done = agentweir("produce", "-", "--kafka", kafka, "--topic", "no spaces")
    assert done.returncode == 2
    [line] = done.stderr.splitlines()
    assert "the topic 'no spaces' is missing" in line


@pytest.mark.parametrize("command", [["produce", "-"], ["worker"]])
def test_unreachable_kafka_is_one_line(agentweir, command):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{not_listening.getsockname()[1]}"
        done = agentweir(*command, "--kafka", address)
    assert done.returncode == 2
    [line] = done.stderr.splitlines()
    assert f"cannot reach Kafka at {address}" in line
