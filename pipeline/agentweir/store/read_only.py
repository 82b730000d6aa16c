"""Runs SQL that a person wrote.

``readonly = 1`` stops writes and most table functions. It does not stop ``INTO OUTFILE``, the
``file`` function, every table function, or a database that shows files as tables, so those are
refused here. ClickHouse itself rewrites the statement first, without comments and with one way of
quoting, and that text is checked and run.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from agentweir.store.connection import Connection, Parameters, Row
from agentweir.store.errors import StoreError

_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`|"(?:[^"\\]|\\.)*\"""", re.DOTALL)
_SELECT = re.compile(r"\(*(SELECT|WITH)\b")
_INSPECTION = re.compile(r"(SHOW|DESCRIBE|EXPLAIN|EXISTS)\b")
_HARMLESS_TABLE_FUNCTIONS = frozenset(
    {"generate_series", "generateseries", "numbers", "sqlstandardvalues", "values", "view"}
)
# Names such as `format` are plain functions too. As table functions, readonly stops them.
_TABLE_FUNCTIONS = """
SELECT groupArray(lower(name)) FROM system.table_functions
WHERE name NOT IN (SELECT name FROM system.functions)
"""
# The embedded engine's `default` is one, also when it serves the local stack.
_DATABASES_OF_FILES = """
SELECT groupArray(name) FROM system.databases
WHERE engine IN ('Overlay', 'Filesystem', 'S3', 'HDFS', 'URL')
"""
_CALLS_ANOTHER_HOST = re.compile(r"ai[A-Z]|hasColumnInTable")


class ReadOnlySql:
    """Checks statements, and runs them on a read-only connection."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._refused = set(connection.value(_TABLE_FUNCTIONS)) - _HARMLESS_TABLE_FUNCTIONS
        self._databases_of_files = set(connection.value(_DATABASES_OF_FILES))

    def rows(self, sql: str, parameters: Parameters | None, limit: int | None) -> Iterator[Row]:
        """Runs a statement, or raises a StoreError that says why it is refused."""
        statement = self._connection.value(
            "SELECT formatQuerySingleLine({sql:String}) AS statement", {"sql": sql}
        )
        self._check(_QUOTED.sub(_without_text, statement))
        if not _SELECT.match(statement):
            # The embedded engine streams nothing but SELECT.
            return iter(self._connection.select(statement, parameters)[:limit])
        if limit is not None:
            # The server has to stop by itself: the driver reads an abandoned answer to its end.
            statement = f"SELECT * FROM ({statement}) LIMIT {limit:d}"
        return self._connection.stream(statement, parameters)

    def _check(self, code: str) -> None:
        if not _SELECT.match(code) and not _INSPECTION.match(code):
            raise StoreError("a query is read-only: use SELECT, SHOW, DESCRIBE, EXPLAIN or EXISTS")
        if " INTO OUTFILE " in code:
            raise StoreError("a query cannot use INTO OUTFILE: redirect its output instead")
        if re.search(r" FORMAT \w", code):
            raise StoreError("a query cannot have a FORMAT clause: use --format")
        # The bare name is enough to call it: `* APPLY file`, `arrayMap(file, ...)`.
        if re.search(r"\bfile\b", code, re.IGNORECASE):
            raise StoreError("a query cannot read files, nor use `file` as a name")
        names = {self._connection.location.database, *re.findall(r"\w+", code)}
        if databases := names & self._databases_of_files:
            raise StoreError(f"a query cannot use the database {min(databases)}, which reads files")
        for name in re.findall(r"(\w+)\(", code):
            if name.lower() in self._refused or _CALLS_ANOTHER_HOST.match(name):
                raise StoreError(f"a query cannot reach outside the store, so {name}() is refused")


def _without_text(quoted: re.Match[str]) -> str:
    """Empties a quoted string. A quoted name only loses its quotes: it can be a function's."""
    inside = quoted[0][1:-1]
    return inside if quoted[0][0] != "'" and inside.isidentifier() else "''"
