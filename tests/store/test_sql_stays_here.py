"""ClickHouse's SQL is written in store/ and nowhere else."""

import ast
import re
from pathlib import Path

import pytest

import agentweir

PACKAGE = Path(agentweir.__file__).parent
SQLITE = "enforcement/session_log.py"
SQL = re.compile(
    r"\b(SELECT|INSERT|ALTER|GRANT|CREATE|DROP|FROM|WHERE|JOIN|LIMIT|BETWEEN|UNION|(ORDER|GROUP) BY)\b"
    r"|\{\w+:(String|U?Int\d|Array\(|DateTime)"
    r"|\b(array[A-Z]\w+|startsWith|notEmpty|toDateTime\w*|argMax|uniqExact)\("
)
# A connection and a store run whatever text they are given, whatever it looks like.
RUNS_SQL = {"execute", "select", "value", "stream", "query", "has_grant", "selection"}


def sql_in(source):
    """Each string that looks like SQL, and each call that would run some."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Constant) and id(node) not in docstrings:
            if isinstance(node.value, str) and SQL.search(node.value):
                yield node.value
        elif isinstance(node, ast.Call):
            *owners, name = ast.unparse(node.func).split(".")
            is_store = re.search("store|reader|connection", "".join(owners[-1:]))
            if name in RUNS_SQL and (is_store or (name == "selection" and not owners)):
                yield ast.unparse(node.func)


def test_no_sql_stands_outside_the_store():
    found = {
        (path.relative_to(PACKAGE).as_posix(), text)
        for path in PACKAGE.rglob("*.py")
        if not path.is_relative_to(PACKAGE / "store")
        for text in sql_in(path.read_text(encoding="utf-8"))
    }
    # `agentweir query` hands on what its user wrote.
    assert {one for one in found if one[0] != SQLITE} == {("cli/store.py", "store.stream")}


@pytest.mark.parametrize(
    "source",
    [
        'sql = f"SELECT {columns} FROM alerts"',
        'test = "rule_id = {rule:String}"',
        'test = f"arrayExists(id -> {test}, {column})"',
        "rows = store.reader().select(text)",
        "rows = self._store.query(text)",
    ],
)
def test_statements_fragments_and_calls_are_noticed(source):
    assert list(sql_in(source))
