"""``agentweir rules``: the commands that make and keep a rules repository."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from agentweir.base.errors import AgentweirError
from agentweir.base.text import count, visible
from agentweir.cli.loading import progress_display, rules_folder
from agentweir.cli.options import FormatOption, RulesOption
from agentweir.cli.output import print_json, print_rows, say
from agentweir.repository.convert import convert as replace_copies
from agentweir.repository.git_remote import GitAccess
from agentweir.repository.loader import upgrade_notice
from agentweir.repository.manifest import MANIFEST
from agentweir.repository.scaffold import write_repository
from agentweir.repository.update import update as move_pins
from agentweir.review.lint import lint as find_problems
from agentweir.review.sarif import as_sarif
from agentweir.scanning.builder import git_access
from agentweir.settings import load_settings

commands = typer.Typer()

FolderOption = Annotated[
    str | None, typer.Option(metavar="FOLDER", help="Default: AGENTWEIR_RULES, or here.")
]


@commands.command(short_help="Write a new rules repository.")
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write a rules repository: locked default rules, samples and a pull-request workflow."""
    written = write_repository(folder)
    say(f"Wrote {count(len(written), 'file')} to {folder}. Use it with --rules {folder}.")


@commands.command(short_help="Report every mistake in local rules and tuning.")
def lint(
    folder: Annotated[str | None, typer.Argument(metavar="[PATH]", help="As --rules.")] = None,
    rules: RulesOption = None,
    output: Annotated[Literal["text", "json", "sarif"], typer.Option("--format")] = "text",
) -> None:
    """Report every mistake in local rules and tuning, with file and line. Exits 1 on an error."""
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
    if output == "text":
        for row in rows:
            print(visible("{file}:{line}: {level}: {message} [{code}]".format_map(row)))
    else:
        print_json([as_sarif(problems)] if output == "sarif" else rows)
    errors = sum(not problem.is_warning for problem in problems)
    say(f"{root}: {count(errors, 'error')}, {count(len(problems) - errors, 'warning')}.")
    if not errors and (notice := upgrade_notice(root)):
        say(notice)
    raise typer.Exit(1 if errors else 0)


@commands.command(short_help="Move sources to their latest versions, and list what changed.")
def update(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[SOURCE]",
            help="Default: the shipped rules and each npm package. With --to, the one other pin.",
        ),
    ] = None,
    to: Annotated[
        str | None, typer.Option(metavar="VERSION|REF", help="Default for npm: the latest.")
    ] = None,
    rules: FolderOption = None,
    output: FormatOption = "table",
) -> None:
    """Move sources to their latest versions, update the lock, and list what changed."""
    root, access = _repository(rules)
    with progress_display() as progress:
        moved = move_pins(root, source, to, progress, access)
    print_rows([change._asdict() for change in moved.changes], output)
    for warning in moved.warnings:
        say(f"warning: {warning}")
    for name, (old, new) in moved.versions.items():
        say(f"{name}: {old} -> {new}" if old != new else f"{name}: still {old}")
    advice = " `agentweir rules diff` shows the alerts gained and lost." if moved.changes else ""
    say(f"{count(len(moved.changes), 'change')} listed.{advice}")


@commands.command(short_help="Replace copies of the shipped rules by a locked source.")
def convert(
    folder: Annotated[str | None, typer.Argument(metavar="[DIR]", help="As --rules.")] = None,
    rules: FolderOption = None,
) -> None:
    """Replace a repository's copies of the shipped rules by a locked source. The same rules run."""
    root, access = _repository(folder or rules)
    with progress_display() as progress:
        done = replace_copies(root, progress, access)
    if done is None:
        say(f"{root} refers to the shipped rules already. Nothing was changed.")
        return
    say(f"Locked version {done.version} of the shipped rules.")
    say(f"Deleted {count(len(done.deleted), 'unchanged file')} that it holds.")
    for path in done.kept:
        say(f"Kept {path}")
    for name in done.without:
        say(f"Left out the shipped {name}, since you had deleted or changed what it says.")
    say("The same rules run as before. Commit this, and then run `agentweir rules update`.")


def _repository(folder: str | None) -> tuple[Path, GitAccess]:
    """The folder of the rules repository to change, and the credentials for its sources."""
    root = Path(load_settings(rules=folder).rules_location or ".").expanduser()
    if not (root / MANIFEST).exists():
        raise AgentweirError(f"name a folder that has a {MANIFEST} with --rules")
    return root, git_access(load_settings(rules=str(root)))
