"""Facts on the wire: a line of JSON for each partition and batch, so that a group's facts meet."""

import logging
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import DecodeError, Raw, Struct, json

from agentweir.alerts.evidence import kept
from agentweir.detect.across_events.model import FORMAT, Fact
from agentweir.detect.result import StateResult
from agentweir.kafka.clients import StreamError
from agentweir.kafka.publisher import KafkaMessage
from agentweir.worker.state.encryption import Cipher
from agentweir.worker.state.topics import LARGEST_MESSAGE_BYTES

log = logging.getLogger(__name__)

_FACTS_A_MESSAGE = 2_000
_FIRST_ENCRYPTED = 3


class _AnyFormat(Struct):
    format: int


class _FactsMessage(_AnyFormat, omit_defaults=True):
    key_id: str = ""
    encrypted: bytes = b""
    facts: Raw = Raw()
    """In clear, in the formats before encryption."""


_encode = json.Encoder(enc_hook=kept).encode


def as_messages(facts: Sequence[Fact], partitions: int, cipher: Cipher) -> list[KafkaMessage]:
    shares: defaultdict[int, list[Fact]] = defaultdict(list)
    for fact in facts:
        shares[zlib.crc32(fact.group.encode()) % partitions].append(fact)
    return [
        KafkaMessage(line, partition=partition)
        for partition, share in shares.items()
        for start in range(0, len(share), _FACTS_A_MESSAGE)
        for line in _lines(share[start : start + _FACTS_A_MESSAGE], cipher)
    ]


def read_facts(lines: bytes, cipher: Cipher, found: StateResult) -> list[Fact]:
    """Reads the facts of messages, one a line.

    What no worker wrote is passed over and counted. What a newer one wrote must wait, and so must
    what has another key.
    """
    facts: list[Fact] = []
    for line in lines.split(b"\n"):
        try:
            if json.decode(line, type=_AnyFormat).format > FORMAT:
                raise StreamError("a newer agentweir has written to the facts topic; upgrade")
            message = json.decode(line, type=_FactsMessage)
            is_plain = message.format < _FIRST_ENCRYPTED
            data = message.facts if is_plain else cipher.decrypt(message.encrypted, message.key_id)
            facts += json.decode(data, type=list[Fact])
        except (ValueError, DecodeError):
            log.warning("passing over a message on the facts topic that holds no facts")
            found.note_loss("unreadable")
    return facts


def _lines(facts: Sequence[Fact], cipher: Cipher) -> Iterator[bytes]:
    line = _encode(_FactsMessage(FORMAT, cipher.key_id, cipher.encrypt(_encode(facts))))
    if len(line) <= LARGEST_MESSAGE_BYTES or len(facts) == 1:
        yield line
    else:
        yield from _lines(facts[: len(facts) // 2], cipher)
        yield from _lines(facts[len(facts) // 2 :], cipher)
