"""Finds the rows of a batch that ClickHouse refuses, and stores the others."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from agentweir.store.connection import Connection
from agentweir.store.errors import StoreError, StoreUnavailableError

T = TypeVar("T")


def add_or_refuse(
    connection: Connection,
    rows: Sequence[T],
    add: Callable[[Connection, Sequence[T]], int],
    probe: Callable[[], None],
) -> tuple[int, list[tuple[T, str]]]:
    """Stores rows with ``add``. Returns how many were new, and each refused one with the reason.

    ``probe`` raises unless a harmless row is taken, since the fault is then not in these rows.
    An error's name cannot tell a bad row from a bad table: a missing column reads as bad data.
    """

    def together(part: Sequence[T]) -> tuple[int, list[tuple[T, str]]]:
        try:
            return add(connection, part), []
        except StoreUnavailableError:
            raise
        except StoreError as error:
            reason = str(error).removeprefix(f"{connection.location}: ")
            return 0, [(row, reason) for row in part]

    def in_halves(part: Sequence[T]) -> tuple[int, list[tuple[T, str]]]:
        new, refusals = together(part)
        if len(refusals) < 2:
            return new, refusals
        middle = len(part) // 2
        first_new, first_refusals = in_halves(part[:middle])
        last_new, last_refusals = in_halves(part[middle:])
        return first_new + last_new, first_refusals + last_refusals

    new, refusals = together(rows)
    if refusals:
        probe()
        new, refusals = in_halves(rows)
    if refusals:
        # A fault of the whole store may have come and gone in the middle of the search.
        probe()
        retries = [together([row]) for row, _ in refusals]
        new += sum(added for added, _ in retries)
        refusals = [refusal for _, refused in retries for refusal in refused]
        probe()
    return new, refusals
