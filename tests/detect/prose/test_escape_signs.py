"""The quick look for escapes never skips a text that undoing them would change."""

from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from agentweir.base.text import utf8
from agentweir.detect.prose import _native
from agentweir.detect.prose.plain import plain, plain_utf8

PARTS = ["\\", "\n", "\r", "=", "n", "u0041", "x41", "/", "[", "(", ".]", "at]", "at)", "dot]"]
PARTS += ["ab", " ", "\0", "\uff41", "\xe9"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=8).map("".join))
def test_the_result_is_that_of_the_full_work(text):
    signs = _native.escapes_in
    # Brackets that do not pair are undone only beside some that do.
    with patch.object(_native, "escapes_in", lambda data: signs(data) | ~_native.DEFANGED):
        expected = plain(text)
    assert plain(text) == expected
    assert plain_utf8(text) == utf8(plain(text))
