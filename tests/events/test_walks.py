"""The C module's walks over a parsed record, against the same thing said in Python."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentweir.events import _native
from agentweir.events.ignored import names_text

TEXTS = st.one_of(
    st.text("ab1_-/. \n\xe9\u4e2d\U0001f600\0", max_size=16),
    st.sampled_from(
        ["", "\ud800", "a" * 256, "a" * 257, "a" * 300 + " b", "\xe9" * 200, "a b c d"]
    ),
)
KEYS = st.one_of(TEXTS, st.sampled_from(["headers", "eaders", "prompt", "x" * 90 + "_output"]))
VALUES = st.recursive(
    st.one_of(TEXTS, st.just("abcdefghijkl"), st.none(), st.integers()),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


def is_word(text):
    return bool(re.fullmatch(r"[\w.:@+=/~-]*", text, re.ASCII))


def is_label(text):
    return len(text) <= 256 and text.isascii() and text.isprintable() and text.count(" ") < 3


def strings_to_check(value):
    if type(value) is str:
        yield value, "", None
    holders = [(value, "", None)] if type(value) in (dict, list) else []
    for holder, name, trail in holders:
        is_object = type(holder) is dict
        for step, child in holder.items() if is_object else enumerate(holder):
            key = step if is_object and not name.endswith("eaders") else name
            if is_object and not (step.isidentifier() or is_label(step) or is_word(step)):
                yield step, "", trail
            if type(child) in (dict, list):
                holders.append((child, key, (trail, step)))
            elif type(child) is str and (
                not is_word(child) or (len(child) >= 12 and names_text(key[-64:]))
            ):
                yield child, key, (trail, step)


def depth(value):
    if type(value) not in (dict, list):
        return 0
    return 1 + max(map(depth, value.values() if type(value) is dict else value), default=0)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(VALUES)
def test_the_walks_agree_with_python(value):
    assert _native.strings_to_check(value, "", None, names_text) == [*strings_to_check(value)]
    for limit in (1, 2, 3):
        assert _native.is_deeper(value, limit) == (depth(value) > limit)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(TEXTS)
def test_words_and_labels(text):
    assert (_native.is_word(text), _native.is_label(text)) == (is_word(text), is_label(text))


def test_a_failure_in_python_comes_through():
    with pytest.raises(ZeroDivisionError):
        _native.strings_to_check({"a": [{"b": "abcdefghijkl"}]}, "", None, lambda key: 1 / 0)
    with pytest.raises(TypeError):
        _native.strings_to_check({1: "a"}, "", None, names_text)
