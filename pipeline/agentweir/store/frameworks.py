"""The entries of the security frameworks in the store, and the SQL that follows their moves."""

from agentweir.base.errors import AgentweirError
from agentweir.rules.catalogue import NamedEntry, current_id, moves, named_entries
from agentweir.rules.mappings import FRAMEWORKS
from agentweir.store.connection import Connection, Row


def check_framework(framework: str) -> None:
    """Raises unless agentweir knows a framework of this name."""
    if framework not in FRAMEWORKS:
        raise AgentweirError(f"no framework is named {framework!r}: use {', '.join(FRAMEWORKS)}")


def framework_column(framework: str) -> str:
    """The column of an alert's ids in a framework. It is checked, since it cannot be bound."""
    check_framework(framework)
    return framework


def entry_parameters(entry: str) -> Row:
    return {
        "entry": entry,
        "current_entry": current_id(entry),
        "old_ids": list(moves()),
        "new_ids": list(moves().values()),
    }


def is_within_entry(column: str, *, is_exact: bool = False) -> str:
    """SQL that is true if the column is an entry or a sub-technique of it, by old ids or new.

    A sub-technique that has moved away is still found under the parent that it had, unless
    ``is_exact``, which is how reports count. It binds ``entry_parameters``.
    """
    moved = f"transform({column}, {{old_ids:Array(String)}}, {{new_ids:Array(String)}}, {column})"
    now = _is_within(moved, "{current_entry:String}")
    return now if is_exact else f"({_is_within(column, '{entry:String}')} OR {now})"


def _is_within(entry_id: str, parent: str) -> str:
    return f"startsWith(concat({entry_id}, '.'), concat({parent}, '.'))"


def stored_entries(connection: Connection) -> dict[tuple[str, str], NamedEntry]:
    """Each named entry by its framework and id, in the order of their ids."""
    sql = f"SELECT {', '.join(NamedEntry._fields)} FROM framework_names FINAL ORDER BY id"
    return {(row["framework"], row["id"]): NamedEntry(**row) for row in connection.select(sql)}


def update_frameworks(connection: Connection) -> None:
    """Stores each shipped entry that is missing from the store or differs there."""
    stored = stored_entries(connection)
    connection.insert(
        "framework_names",
        (one._asdict() for one in named_entries() if stored.get((one.framework, one.id)) != one),
    )
