"""Reads a topic's config, which a managed service may not let anyone do."""

from aiokafka import errors
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from agentweir.kafka.clients import UNSUPPORTED


class UnreadableConfigError(Exception):
    def __init__(self, name: str, cause: str, *, is_forbidden: bool = False) -> None:
        super().__init__(f"Kafka does not tell its {name} ({cause})")
        self._is_forbidden = is_forbidden

    def remedy(self, wanted: str) -> str:
        if self._is_forbidden:
            return f"Allow DescribeConfigs on the topic, or check that it is {wanted}."
        return f"Check with the service's own tools that it is {wanted}."


async def topic_config(admin: AIOKafkaAdminClient, topic: str, name: str) -> str:
    """The value of one entry. Raises UnreadableConfigError."""
    resource = ConfigResource(ConfigResourceType.TOPIC, topic, {name: None})
    try:
        (answer,) = await admin.describe_configs([resource])
    except UNSUPPORTED:
        raise UnreadableConfigError(name, "it does not support DescribeConfigs") from None
    except errors.KafkaError as error:  # Some hang up on a request that they do not serve.
        raise UnreadableConfigError(name, type(error).__name__) from None
    for code, *_, entries in answer.resources:
        if code:
            is_forbidden = code == errors.TopicAuthorizationFailedError.errno
            raise UnreadableConfigError(
                name, errors.for_code(code).__name__, is_forbidden=is_forbidden
            )
        for key, value, *_ in entries:
            if key == name and value:
                return str(value)
    raise UnreadableConfigError(name, "its answer leaves that out")
