"""The layout holds: imports go one way, and each type has a name of its own."""

import ast
import os
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parent.parent
PACKAGE = CHECKOUT / "pipeline/agentweir"
TYPE_MAKERS = {"NewType", "NamedTuple", "TypedDict", "TypeAliasType", "Enum", "namedtuple"}


def lint_imports(folder):
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    command += ["--config", CHECKOUT / "pyproject.toml"]
    env = os.environ | {"PYTHONPATH": str(folder), "COLUMNS": "200"}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")


def test_an_import_that_makes_a_cycle_fails_the_lint(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "agentweir", ignore=shutil.ignore_patterns("__pycache__"))
    before = lint_imports(tmp_path)
    assert before.returncode == 0, before.stdout + before.stderr

    with (tmp_path / "agentweir/patterns/model.py").open("a") as module:
        module.write("import agentweir.rules.model\n")
    after = lint_imports(tmp_path)
    assert after.returncode == 1
    assert "agentweir.patterns is not allowed to import agentweir.rules" in after.stdout


def type_names(source):
    """The classes and type aliases that a module defines, less leading underscores."""
    tree = ast.parse(source)
    names = [node.name for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    names += [name for node in outside_definitions(tree) if (name := alias_name(node))]
    return [name.lstrip("_") for name in names]


def outside_definitions(node):
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            yield child
            yield from outside_definitions(child)


def alias_name(node):
    """An alias is told from a constant by its CamelCase name, and from an object by its value."""
    match node:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
            bare = name.lstrip("_")
            if bare[:1].isupper() and not bare.isupper():
                maker = ast.unparse(value.func) if isinstance(value, ast.Call) else None
                return name if maker is None or maker.split(".")[-1] in TYPE_MAKERS else None
    return None


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("class _Hit:\n    class Inner: ...", ["Hit", "Inner"]),
        ("Row = dict[str, int]\n_Node: TypeAlias = A | B", ["Row", "Node"]),
        ("if TYPE_CHECKING:\n    Id = typing.NewType('Id', str)", ["Id"]),
        ("Model = TypeVar('Model')\nLIMIT = 3\n_SIZES = [1]\nlog = getLogger()", []),
    ],
)
def test_what_counts_as_a_type(source, names):
    assert type_names(source) == names


def test_no_two_types_share_a_name():
    modules = defaultdict(list)
    for path in PACKAGE.rglob("*.py*"):
        if path.suffix in (".py", ".pyi"):
            for name in type_names(path.read_text()):
                modules[name].append(str(path.relative_to(PACKAGE)))
    assert "Alert" in modules
    assert {name: paths for name, paths in modules.items() if len(paths) > 1} == {}
