"""``agentweir rules``: the commands that make and keep a rules repository."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from agentweir.base.errors import AgentweirError
from agentweir.base.text import count, visible
from agentweir.cli.options import Format, FormatOption, RulesOption
from agentweir.cli.output import print_rows, say

commands = typer.Typer()


class LintFormat(StrEnum):
    text = "text"
    json = "json"
    sarif = "sarif"


@commands.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write a rules repository: the shipped rules and tuning, and a pull-request workflow."""
    from agentweir.repository.scaffold import write_repository

    written = write_repository(folder)
    say(f"Wrote {count(len(written), 'file')} to {folder}. Use it with --rules {folder}.")


@commands.command()
def lint(
    folder: Annotated[str | None, typer.Argument(metavar="[PATH]", help="As --rules.")] = None,
    rules: RulesOption = None,
    output: Annotated[LintFormat, typer.Option("--format")] = LintFormat.text,
) -> None:
    """Report every mistake in local rules and tuning, with file and line. Exits 1 on an error."""
    from agentweir.cli.loading import progress_display, rules_folder
    from agentweir.review.lint import lint as find_problems
    from agentweir.review.sarif import as_sarif
    from agentweir.scanning.builder import git_access
    from agentweir.settings import load_settings

    settings = load_settings(rules=folder or rules)
    root = rules_folder(settings)
    with progress_display() as progress:
        problems = find_problems(root, progress, git_access(settings))
    rows = [
        {
            "file": problem.path,
            "line": problem.line,
            "level": "warning" if problem.is_warning else "error",
            "code": problem.code,
            "message": problem.message,
        }
        for problem in problems
    ]
    if output is LintFormat.text:
        for row in rows:
            print(visible("{file}:{line}: {level}: {message} [{code}]".format_map(row)))
    else:
        print_rows([as_sarif(problems)] if output is LintFormat.sarif else rows, Format.json)
    errors = sum(not problem.is_warning for problem in problems)
    say(f"{root}: {count(errors, 'error')}, {count(len(problems) - errors, 'warning')}.")
    raise typer.Exit(1 if errors else 0)


@commands.command()
def update(
    source: Annotated[
        str | None, typer.Argument(metavar="[SOURCE]", help="Needed if several are pinned.")
    ] = None,
    to: Annotated[
        str | None, typer.Option(metavar="VERSION|REF", help="Default for npm: the latest.")
    ] = None,
    rules: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Default: AGENTWEIR_RULES, or here.")
    ] = None,
    output: FormatOption = Format.table,
) -> None:
    """Move a source's pin, update the lock, and list the rules that changed."""
    from agentweir.cli.loading import progress_display
    from agentweir.repository.manifest import MANIFEST
    from agentweir.repository.update import update as move_pin
    from agentweir.scanning.builder import git_access
    from agentweir.settings import load_settings

    root = Path(load_settings(rules=rules).rules_location or ".").expanduser()
    access = git_access(load_settings(rules=str(root)))
    if not (root / MANIFEST).exists():
        raise AgentweirError(f"name a folder that has a {MANIFEST} with --rules")
    with progress_display() as progress:
        moved = move_pin(root, source, to, progress, access)
    print_rows([change._asdict() for change in moved.rules], output)
    for problem in moved.stale_tuning:
        say(f"warning: {problem}")
    say(f"{moved.old_pin} -> {moved.new_pin}: {count(len(moved.rules), 'rule')} changed.")
