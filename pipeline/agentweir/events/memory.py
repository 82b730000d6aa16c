"""What readers remember from one record to the next, in bounded memory."""

from __future__ import annotations

import pickle
from collections import OrderedDict
from hashlib import sha256
from typing import NamedTuple

from msgspec import Struct

from agentweir.base.text import utf8
from agentweir.events.model import LONGEST_ID

LONGEST_NAME = 256
LONGEST_ORIGINAL = 64_000

_LONGEST_PLAIN_KEY = 80
_CONNECTION_SHARE = 0.1
_MOST_IN_A_DICT = 64
"""A dict is half the size of an OrderedDict, but slow to find its first key after removals."""


class Conversation(Struct, frozen=True, gc=False):
    """The scope within which a request's id names its response."""

    stream: str
    session_id: str


class Slot(NamedTuple):
    """Where a text is remembered, and the stream whose record told it."""

    stream: str
    owner: str
    key: str


class Memory:
    """Short texts from earlier records, each owned by a session, or else by its stream.

    When it is full, the owner that has been idle longest loses its oldest text. But an owner
    that holds a tenth of it pays for its new texts itself.
    """

    def __init__(self, entries: int, longest: int) -> None:
        self._owners: OrderedDict[str, dict[str, tuple[str, str]]] = OrderedDict()
        """For each key, the stream and the text."""
        self._size = 0
        self._entries = entries
        self._longest = longest
        self._changes: dict[Slot, tuple[str, str]] | None = None
        """The text of each slot before its first change, and now."""

    def put(self, conversation: Conversation, key: str, text: str) -> None:
        owner, key = _place(conversation, key)
        self._put(conversation.stream, owner, key, text[-self._longest :])

    def get(self, conversation: Conversation, key: str) -> str:
        owner, key = _place(conversation, key)
        texts = self._owners.get(owner)
        return texts[key][1] if texts and key in texts else ""

    def take(self, conversation: Conversation, key: str) -> str:
        return self._remove(*_place(conversation, key))

    def restore(self, slot: Slot, text: str) -> None:
        """Puts a text in its slot. An empty one frees the slot."""
        self._put(*slot, text)

    def start_anew(self, texts: dict[Slot, str]) -> None:
        """Holds these texts alone, and from now on notes each change for ``take_changes``."""
        self._owners, self._size = OrderedDict(), 0
        self._changes = {slot: (text, "") for slot, text in texts.items()}
        for slot, text in texts.items():
            self.restore(slot, text)

    def take_changes(self) -> dict[Slot, str]:
        """The slots that have changed since the last call, with what they hold now."""
        if not self._changes:
            return {}
        changes, self._changes = self._changes, {}
        return {slot: now for slot, (before, now) in changes.items() if now != before}

    def _put(self, stream: str, owner: str, key: str, text: str) -> None:
        if key in self._owners.get(owner, ()):
            self._remove(owner, key)
        if not text:
            return
        if (texts := self._owners.get(owner)) is None:
            texts = self._owners[owner] = {}
        elif len(texts) == _MOST_IN_A_DICT and type(texts) is dict:
            texts = self._owners[owner] = OrderedDict(texts)
        self._owners.move_to_end(owner)
        texts[key] = stream, text
        self._size += 1
        self._note(stream, owner, key, "", text)
        if self._size > self._entries:
            if len(texts) <= self._entries * _CONNECTION_SHARE:
                owner, texts = next(iter(self._owners.items()))
            self._remove(owner, next(iter(texts)))

    def _remove(self, owner: str, key: str) -> str:
        texts = self._owners.get(owner)
        if not texts or key not in texts:
            return ""
        stream, text = texts.pop(key)
        self._size -= 1
        if not texts:
            del self._owners[owner]
        self._note(stream, owner, key, text, "")
        return text

    def _note(self, stream: str, owner: str, key: str, before: str, now: str) -> None:
        if self._changes is not None:
            slot = Slot(stream, owner, key)
            first = self._changes.pop(slot, (before,))[0]
            # One large record can fill and empty far more slots than there is room for.
            if first or now:
                self._changes[slot] = first, now


class Memories(NamedTuple):
    """Apart, so that the many calls do not push out the few servers."""

    names: Memory
    """Of the tool of each call, the message that is being streamed, and a trace's session."""
    servers: Memory
    tails: Memory
    """The last text of each streamed block."""
    duplicates: Memory
    """Digests of the events seen, for logs that report one event several times."""
    originals: Memory
    """Recent texts that a later record may repeat. A worker does not hand these over."""

    @classmethod
    def empty(cls) -> Memories:
        return cls(
            names=Memory(entries=50_000, longest=LONGEST_NAME),
            servers=Memory(entries=20_000, longest=LONGEST_NAME),
            tails=Memory(entries=2_000, longest=2_000),
            duplicates=Memory(entries=100_000, longest=LONGEST_NAME),
            originals=Memory(entries=500, longest=LONGEST_ORIGINAL),
        )

    def repack(self) -> None:
        """Moves the entries side by side.

        They are made amid a record's other values, and each keeps its megabyte of Python's heap
        from going back to the system.
        """
        packed = pickle.dumps([vars(memory) for memory in self])
        for memory in self:
            vars(memory).clear()
        for memory, contents in zip(self, pickle.loads(packed), strict=True):
            vars(memory).update(contents)


def _place(conversation: Conversation, key: str) -> tuple[str, str]:
    """The owner and the key. A log chooses both, so a long or odd one is stored as its digest."""
    owner = conversation.session_id or conversation.stream
    if len(owner) > _LONGEST_PLAIN_KEY or not owner.isascii():
        owner = _digest(conversation.session_id[:LONGEST_ID] or owner)
    return owner, key if len(key) <= _LONGEST_PLAIN_KEY and key.isascii() else _digest(key)


def _digest(text: str) -> str:
    return sha256(utf8(text)).hexdigest()[:32]
