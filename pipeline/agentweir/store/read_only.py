"""Runs SQL that a person wrote.

``readonly = 1`` stops writes and most table functions. It does not stop ``INTO OUTFILE``, the
``file`` function, every table function, or a database that shows files as tables, so those are
refused here. ClickHouse itself rewrites the statement first, without comments and with one way of
quoting, and that text is checked and run. Whatever would become a name or SQL only after that check
is refused too: a parameter that stands for a name, and a setting whose value is text.
"""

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
# These call another host, or open the table that a string names.
_FUNCTIONS_THAT_REACH_OUT = """
SELECT groupArray(name) FROM system.functions
WHERE match(name, '^(ai[A-Z]|hasColumnInTable|joinGet)')
"""
# ClickHouse leaves a parameter's type as it was written. A quote in a comment there would make
# the code after it look like a string.
_VALUE_PARAMETER = re.compile(r"\{\w+:(?:(?!Identifier)[\w\s(),=.]|''|-(?=\d))+\}", re.ASCII)
# Some settings hold a name or SQL, such as `database` and `filter`, and readonly allows them.
_PLAIN_SETTING = r"(?:param_\w+ = ''|[^\s,]+ = (?:-?\d[\d.e-]*|true|false)(?![^\s,)]))"
_TEXT_SETTING = re.compile(
    rf"\bSETTINGS (?:{_PLAIN_SETTING}, |[^\s,]+, )*+(?!{_PLAIN_SETTING})([^\s,]+) = "
)


class ReadOnlySql:
    """Checks statements, and runs them on a read-only connection."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._refused = set(connection.value(_TABLE_FUNCTIONS)) - _HARMLESS_TABLE_FUNCTIONS
        self._reaching_out = set(connection.value(_FUNCTIONS_THAT_REACH_OUT))

    def rows(self, sql: str, parameters: Parameters | None, limit: int | None) -> Iterator[Row]:
        """Runs a statement, or raises a StoreError that says why it is refused."""
        statement = self._connection.value(
            "SELECT formatQuerySingleLine({sql:String}) AS statement", {"sql": sql}
        )
        code = _QUOTED.sub(_without_text, statement)
        _check_clauses(code)
        self._check_names(code, _quoted_names(statement))
        parameters = _for_the_server(parameters, code)
        if not _SELECT.match(statement):
            # The embedded engine streams nothing but SELECT.
            return iter(self._connection.select(statement, parameters)[:limit])
        if limit is not None:
            # The server has to stop by itself: the driver reads an abandoned answer to its end.
            statement = f"SELECT * FROM ({statement}) LIMIT {limit:d}"
        return self._connection.stream(statement, parameters)

    def _check_names(self, code: str, quoted_names: set[str]) -> None:
        # The bare name is enough to call a function: `* APPLY file`, `arrayMap(file, ...)`.
        if re.search(r"\bfile\b", code, re.IGNORECASE):
            raise StoreError("a query cannot read files, nor use `file` as a name")
        names = {*re.findall(r"\w+", code), *quoted_names}
        of_files = set(self._connection.value(_DATABASES_OF_FILES))
        if databases := of_files & {self._connection.location.database, *names}:
            raise StoreError(f"a query cannot use the database {min(databases)}, which reads files")
        called = {name for name in re.findall(r"(\w+)\(", code) if name.lower() in self._refused}
        if refused := called | (names & self._reaching_out):
            raise StoreError(
                f"a query cannot reach outside the store, so {min(refused)}() is refused"
            )


def _check_clauses(code: str) -> None:
    if not _SELECT.match(code) and not _INSPECTION.match(code):
        raise StoreError("a query is read-only: use SELECT, SHOW, DESCRIBE, EXPLAIN or EXISTS")
    if " INTO OUTFILE " in code:
        raise StoreError("a query cannot use INTO OUTFILE: redirect its output instead")
    if re.search(r" FORMAT \w", code):
        raise StoreError("a query cannot have a FORMAT clause: use --format")
    if setting := _TEXT_SETTING.search(code):
        raise StoreError(f"a query cannot change the setting {setting[1]}")
    if "{" in _VALUE_PARAMETER.sub("", code):
        raise StoreError(
            "a query cannot take a name as a parameter, nor have a comment in one: "
            "a parameter is a value, such as {id:String}"
        )


def _for_the_server(parameters: Parameters | None, code: str) -> Parameters:
    """Leaves out the parameters that the driver would paste into the checked statement.

    It does so for a name such as ``$x$``, and for ``%(x)s`` if there is no ``{x:Type}``.
    """
    if not parameters or "{" not in code:
        return {}
    return {name: value for name, value in parameters.items() if "$" not in name}


def _quoted_names(statement: str) -> set[str]:
    names = (quoted[1:-1] for quoted in _QUOTED.findall(statement) if quoted[0] != "'")
    return {re.sub(r"\\(.)", r"\1", name) for name in names}


def _without_text(quoted: re.Match[str]) -> str:
    """Empties a quoted string. A quoted name only loses its quotes: it can be a function's."""
    inside = quoted[0][1:-1]
    return inside if quoted[0][0] != "'" and inside.isidentifier() else "''"
