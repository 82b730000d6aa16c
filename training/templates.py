"""Fills templates with words, the same way in every run."""

import random
from collections.abc import Iterator, Mapping, Sequence

_SHARE_REPLACED = 0.5
_PREPOSITIONS = ("for", "by", "before", "with", "so that", "as", "in", "and", "because", "after")


def filled(
    templates: Sequence[str], words: Mapping[str, str], padding: Sequence[str], count: int
) -> Iterator[str]:
    """``words`` has the choices for each placeholder, joined by ``|``.

    Chance words from ``padding`` often stand for the ``thing``, or trail behind. The model then
    learns from a sentence's frame, and not from its subject.
    """
    chance = random.Random(0)
    options = {name: choices.split("|") for name, choices in words.items()}

    def some_words(opening: str) -> str:
        return " ".join([opening, *chance.choices(padding, k=chance.randint(1, 4))])

    for _ in range(count):
        chosen = {name: chance.choice(own) for name, own in options.items()}
        if chance.random() < _SHARE_REPLACED:
            chosen["thing"] = some_words(chance.choice(("the", "the", "a", "all", "your", "every")))
        text = chance.choice(templates).format(**chosen)
        is_trailed = chance.random() < _SHARE_REPLACED
        yield f"{text} {some_words(chance.choice(_PREPOSITIONS))}" if is_trailed else text
