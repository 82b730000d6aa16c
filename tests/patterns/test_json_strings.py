import json
from random import Random

import pytest
from pattern_support import searcher

from agentweir.patterns.json_strings import decoded_strings


@pytest.mark.parametrize(
    ("text", "strings"),
    [
        ('{"key": "value", "n": [1, "two", ""]}', ["value", "two"]),
        (r'{"a\nb": 1}', ["a\nb"]),
        (r' [1, "\u0041\ud83d\ude00\ud83d!"]', ["A\U0001f600\ud83d!"]),
        (r'"a\tb"', ["a\tb"]),
        ('{"a": "first", "a": "second"}', ["first", "second"]),
        (r'{"a": "cut\nsho', ["cut\nsho"]),
        ('["cut at a backslash\\', ["cut at a backslash"]),
        (r'["C:\dir\n\u12"]', ["C:\\dir\n\\u12"]),
        (json.dumps([json.dumps({"a": "b\nc"})]), [r'{"a": "b\nc"}', "b\nc"]),
        ("[" * 100_000 + '"deep"', ["deep"]),
        ('She said "hello".', []),
        ('"Hello", she said.', []),
        ('[link] to "somewhere"', []),
        ("", []),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_strings(text, strings):
    assert decoded_strings(text) == strings


def test_agrees_with_a_json_parser():
    random = Random(0)
    alphabet = 'ab u0"\\/:,{}[]\n\t\b\f\r\0\xe9\xff\u4e2d\ufeff\U0001f600'
    for _ in range(3000):
        strings = ["x" + "".join(random.choices(alphabet, k=random.randint(0, 9))) for _ in "abc"]
        value = {"first": strings[0], "more": [strings[1], 1.5, None, {"last": strings[2]}]}
        text = json.dumps(
            value, ensure_ascii=random.random() < 0.5, indent=random.choice([None, 1])
        )
        assert decoded_strings(text) == strings


@pytest.mark.parametrize("other", ["plain", "\xe9", "\U0001f600"])
def test_each_string_is_matched_by_itself(other):
    text = json.dumps([other, "ignore\nall", "rules"])
    assert searcher(r"^ignore\s+all$")(text) == "ignore\nall"
    assert searcher(r'all[^"]*rules')(text) is False
    assert searcher(r'(l)\1[^"]r')(text) is False


def test_the_json_itself_is_matched_too():
    assert searcher(r'"role":\s*"system"')('{"role": "system"}') == '"role": "system"'
