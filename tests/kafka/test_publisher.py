"""The one publisher, on real Kafka."""

import asyncio

import pytest
from aiokafka import AIOKafkaProducer, errors

from agentweir.kafka.clients import StreamError
from agentweir.kafka.publisher import KafkaMessage, Publisher
from agentweir.settings import Settings


@pytest.fixture
def publish(kafka, broker, topic):
    broker.create(topic, max_bytes=2_000)

    def run(method, *values):
        async def send():
            async with Publisher(Settings(kafka=kafka), topic) as publisher:
                return await method(publisher, [KafkaMessage(value) for value in values])

        return asyncio.run(send())

    return run


def test_a_refused_message_does_not_take_its_neighbours(publish, broker, topic):
    refusals = publish(Publisher.publish_acceptable, b"a", b"x" * 3_000, b"b")
    assert {index: type(error) for index, error in refusals.items()} == {
        1: errors.MessageSizeTooLargeError
    }
    assert sorted(message.value for message in broker.messages(topic)) == [b"a", b"b"]


def test_publish_raises_for_a_refusal(publish, topic):
    with pytest.raises(StreamError, match=f"the topic '{topic}' refuses a message"):
        publish(Publisher.publish, b"x" * 3_000)


def test_after_an_outage_only_what_is_missing_is_sent_again(publish, broker, topic, monkeypatch):
    send, outages = AIOKafkaProducer.send, [errors.KafkaTimeoutError()]

    async def send_or_time_out(self, topic, value, **options):
        if value == b"b" and outages:
            raise outages.pop()
        return await send(self, topic, value, **options)

    monkeypatch.setattr(AIOKafkaProducer, "send", send_or_time_out)
    publish(Publisher.publish, b"a", b"b", b"c")
    assert not outages
    assert [message.value for message in broker.messages(topic)] == [b"a", b"b", b"c"]
