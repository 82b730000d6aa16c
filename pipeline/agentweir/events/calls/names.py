"""Classes a tool by the whole words of its name."""

import re
from collections.abc import Sequence
from functools import lru_cache

from agentweir.events.calls.vocabulary import OBJECTS, RECORDS, VERBS, VERBS_OR_NOUNS, Classes

_LONGEST_NAME = 200
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_JOINERS = {"and", "or", "then"}
_SHARPENED = frozenset({"writes", "sends"})


def words_of(name: str) -> tuple[str, ...]:
    """The words of a name in any case style, less the prefix that an MCP client adds."""
    return _words_of(name[-_LONGEST_NAME:])


@lru_cache(maxsize=4096)
def _words_of(name: str) -> tuple[str, ...]:
    own = name.split("__", 2)[-1] if name.startswith("mcp__") else name
    return tuple(word.lower() for word in _WORD.findall(own))


def singular(word: str) -> str:
    return word if word.endswith(("ss", "us")) or len(word) < 4 else word.removesuffix("s")


@lru_cache(maxsize=4096)
def classes_of_words(words: Sequence[str]) -> Classes:
    """The first verb decides. ``search_and_delete`` does what each of its halves does."""
    for place, word in enumerate(words):
        if word in _JOINERS:
            return classes_of_words(words[:place]) | classes_of_words(words[place + 1 :])
    nouns = [*map(singular, words)]
    verb = next((word for word in words if word in VERBS), "")
    if not verb and nouns and nouns[-1] in RECORDS and not _opens_with_an_act(words):
        return frozenset({"reads"})
    verb = verb or next((word for word in words if word in VERBS_OR_NOUNS), "")
    classes = VERBS.get(verb) or VERBS_OR_NOUNS.get(verb) or frozenset()
    objects = [OBJECTS[noun] for noun in nouns if noun in OBJECTS]
    if classes & _SHARPENED:
        return classes.union(*objects)
    if "destroys" in classes and any("changes_access" in own for own in objects):
        return classes | {"changes_access"}
    return classes


def _opens_with_an_act(words: Sequence[str]) -> bool:
    """``post_status`` and ``share_report`` send, though ``order_status`` reads."""
    return "sends" in VERBS_OR_NOUNS.get(words[0], ()) and words[-1] in ("status", "report")
