import asyncio

import pytest

from agentweir.base.retry import Retry, backoff_seconds


def failing(*errors):
    """A function that raises each of the errors in turn, and then returns."""
    left = list(errors)

    def call():
        if left:
            raise left.pop(0)
        return "done"

    return call


@pytest.fixture(params=["blocking", "async"])
def call(request):
    def run(retry, function):
        async def attempt():
            return function()

        if request.param == "blocking":
            return retry.call(function)
        return asyncio.run(retry.call_async(lambda: attempt()))

    return run


def test_it_goes_on_until_the_call_succeeds_and_tells_of_each_wait(call):
    told = []
    retry = Retry(OSError, wait=lambda n: n / 1000, on_retry=lambda e, s: told.append((str(e), s)))
    assert call(retry, failing(OSError("a"), OSError("b"))) == "done"
    assert told == [("a", 0.001), ("b", 0.002)]


@pytest.mark.parametrize(
    ("retry", "last"),
    [
        (Retry(OSError, wait=lambda _: 0), KeyError("other")),
        (Retry(OSError, lambda error: str(error) == "first", wait=lambda _: 0), OSError("final")),
        (Retry(OSError, attempts=2, wait=lambda _: 0), OSError("second")),
        (Retry(Exception, wait=lambda _: 0), asyncio.CancelledError()),
    ],
)
def test_any_other_error_and_the_last_are_raised_as_they_are(call, retry, last):
    with pytest.raises(type(last), match=str(last) or None):
        call(retry, failing(OSError("first"), last))


def test_waits_double_up_to_ten_seconds_however_long_the_outage():
    assert 0.1 <= backoff_seconds(1) <= 0.2 <= backoff_seconds(2) <= 0.4
    assert 5 <= backoff_seconds(1_000_000) <= 10
