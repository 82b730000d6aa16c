"""Finds the fields that predict the answer across a data set."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log

from agentweir.audit.items import Item, values_in
from agentweir.audit.leaves import Leaf, Steps, leaves_of
from agentweir.audit.phrases import Phrase

MARK = "[REDACTED]"

_FEWEST_ITEMS = 10
_FEWEST_FOR_EACH_VALUE = 3
_MOST_WORDS, _LONGEST = 4, 60
_ERRORS_REMOVED = 0.8
_SIGNIFICANCE = 0.01
_IDS = ("id", "uuid", "guid")


def answer_of(item: Item) -> tuple[str, ...]:
    """An item's expected answer, in a form that is the same however it is written."""
    return tuple(Phrase(text).identity for text in values_in(item.row["expected"]))


def predictors(items: Sequence[Item]) -> dict[str, list[Leaf]]:
    """For each item's id, its values of the fields that give the answer away."""
    columns: defaultdict[Steps, list[tuple[Item, Leaf]]] = defaultdict(list)
    for item in items:
        for leaf in leaves_of(item.shown):
            if _is_category(leaf):
                columns[leaf.path].append((item, leaf))
    tested = [cells for cells in columns.values() if len(cells) >= _FEWEST_ITEMS]
    answers = {item.id: answer_of(item) for item in items}
    found = defaultdict(list)
    for cells in tested:
        pairs = [(Phrase(leaf.text).identity, answers[item.id]) for item, leaf in cells]
        if _predicts(pairs, _SIGNIFICANCE / len(tested)):
            for item, leaf in cells:
                found[item.id].append(leaf)
    return found


def _is_category(leaf: Leaf) -> bool:
    is_short = len(leaf.text) <= _LONGEST and 0 < len(leaf.text.split()) <= _MOST_WORDS
    is_field = len(leaf.path) > 1 and leaf.key.lower() not in _IDS
    return is_short and is_field and MARK not in leaf.text


def _predicts(pairs: list[tuple[str, tuple[str, ...]]], significance: float) -> bool:
    groups: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for value, answer in pairs:
        groups[value][answer] += 1
    chance = max(Counter(answer for _, answer in pairs).values()) / len(pairs)
    if chance == 1 or len(pairs) < _FEWEST_FOR_EACH_VALUE * len(groups):
        return False
    # The first item with a value only teaches what it means, so it earns nothing.
    trials = len(pairs) - len(groups)
    right = sum(max(group.values()) - 1 for group in groups.values()) / trials
    if right < chance + _ERRORS_REMOVED * (1 - chance):
        return False
    # Chernoff's bound on being right so often by luck.
    shares = ((right, chance), (1 - right, 1 - chance))
    return trials * sum(a * log(a / b) for a, b in shares if a) > -log(significance)
