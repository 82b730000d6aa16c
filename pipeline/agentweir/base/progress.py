"""How slow steps report on themselves, without knowing about terminals."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and the total (0 if unknown)."""


def silent(step: str, done: int, total: int) -> None:
    """Reports nothing."""
