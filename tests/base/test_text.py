import pytest

from agentweir.base.text import spelt_out, visible


@pytest.mark.parametrize(
    "character",
    "\x00\t\r\x1b\x7f\x85\xa0\xad\u034f\u115f\u200b\u2028\u202e\u2800\u3164\ufe0f\ud800\U000e0100",
    ids=ascii,
)
def test_a_character_that_draws_nothing_is_spelt_out(character):
    assert visible(f"a{character}b") == spelt_out(f"a{character}b") == f"a{ascii(character)[1:-1]}b"


def test_ordinary_text_in_any_script_stays():
    text = "Grüße, 世界! سلام हिन्दी 🙂 \\n"
    assert visible(text) == text


def test_only_one_of_the_two_keeps_line_breaks():
    assert (visible("a\nb"), spelt_out("a\nb")) == ("a\\nb", "a\nb")
