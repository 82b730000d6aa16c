from datetime import UTC, datetime

import pytest

from agentweir.base.errors import AgentweirError
from agentweir.base.times import parse_duration, parse_time_or_age


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("0s", 0), ("30m", 1800), ("1.5h", 5400), ("7d", 604_800), ("PT5M", 300), ("P1DT1S", 86_401)],
)
def test_a_duration_means_the_same_in_a_rule_and_as_an_age(text, seconds):
    assert parse_duration(text) == seconds
    before, time, after = datetime.now(UTC), parse_time_or_age("--since", text), datetime.now(UTC)
    assert (before - time).total_seconds() <= seconds <= (after - time).total_seconds()


def test_a_time_without_a_zone_is_utc():
    assert parse_time_or_age("--since", "2026-05-25T08:00") == datetime(2026, 5, 25, 8, tzinfo=UTC)


@pytest.mark.parametrize("text", ["", "24", "soon", "-1h", "9" * 400 + "d"])
def test_anything_else_names_the_flag(text):
    with pytest.raises(AgentweirError, match=r"--since: .* is neither an age"):
        parse_time_or_age("--since", text)
