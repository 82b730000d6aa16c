"""``agentweir rules``: fetch, look at, test and profile rules."""

from collections import Counter
from typing import Annotated

import typer

from agentweir.base.text import count
from agentweir.cli import review, rules_repository
from agentweir.cli.case_report import report_cases, report_judge_work
from agentweir.cli.judging import open_judge
from agentweir.cli.loading import (
    open_rules,
    open_scanner,
    progress_display,
    read_events,
    reading_progress,
    rules_folder,
)
from agentweir.cli.options import (
    FormatOption,
    JudgeModelOption,
    JudgeOption,
    LogPaths,
    RuleId,
    RulesOption,
)
from agentweir.cli.output import print_rows, say
from agentweir.cli.rule_sheet import print_rule
from agentweir.detect.candidates.finder import sampled_shares
from agentweir.judge.choice import judge_policy
from agentweir.repository.loader import pull_sources, upgrade_notice
from agentweir.review.gate import run_exception_cases, run_response_cases
from agentweir.review.judged_cases import run_judged_cases
from agentweir.review.profile import profile as measure
from agentweir.review.self_test import run_cases
from agentweir.rules.states import RuleState, standings
from agentweir.scanning.builder import git_access
from agentweir.settings import load_settings

commands = typer.Typer(
    name="rules", no_args_is_help=True, help="Fetch, inspect, test and tune rules."
)
commands.add_typer(rules_repository.commands)
commands.add_typer(review.commands)


@commands.command(short_help="Fetch the pinned sources, and check them against the lock.")
def pull(rules: RulesOption = None) -> None:
    """Fetch the pinned sources into the cache, and check them against the lock."""
    settings = load_settings(rules=rules)
    root = rules_folder(settings)
    with progress_display() as progress:
        pulled = pull_sources(root, progress, git_access(settings))
    for name, source in pulled.items():
        print(f"{name}: {count(len(source.files), 'rule file')} in {source.folder}")
    say(f"{count(len(open_scanner(settings).rules.rules), 'rule')} loaded and compiled.")
    if notice := upgrade_notice(root):
        say(notice)


@commands.command("list")
def list_rules(
    rules: RulesOption = None,
    state: Annotated[RuleState | None, typer.Option(help="Only rules in this state.")] = None,
    output: FormatOption = "table",
) -> None:
    """List the rules, with the reason for each that cannot alert."""
    loaded = open_rules(load_settings(rules=rules))
    columns = ("id", "severity", "category", "maturity", "state", "title", "reason")
    stands = standings(loaded)
    rows = [vars(rule) | stands[rule.id]._asdict() for rule in loaded.rules]
    chosen = [row for row in rows if state in (None, row["state"])]
    print_rows([{key: row[key] for key in columns} for row in chosen], output)
    states = Counter(one.state.replace("_", " ") for one in stands.values())
    summary = ", ".join(f"{number} {name}" for name, number in states.most_common())
    say(f"{count(len(loaded.rules), 'rule')}: {summary}. Rule set {loaded.version}.")


@commands.command()
def show(rule_id: RuleId, rules: RulesOption = None, output: FormatOption = "table") -> None:
    """Show one rule: its conditions, mappings and response."""
    loaded = open_rules(load_settings(rules=rules))
    rule = loaded.rule(rule_id)
    print_rule(rule, standings(loaded)[rule.id], output)


@commands.command("test")
def run_tests(
    rule_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Default: every rule.")
    ] = None,
    rules: RulesOption = None,
    judge: JudgeOption = None,
    judge_model: JudgeModelOption = None,
    output: FormatOption = "table",
) -> None:
    """Run the test cases of each rule and exception. Exits 1 on a failure.

    With a judge, the cases of semantic rules are also put to the judge alone. It then exits 2 if a
    case went unjudged.
    """
    settings = load_settings(rules=rules, judge=judge, judge_model=judge_model)
    loaded, policy = open_rules(settings), judge_policy(settings)
    chosen = [loaded.rule(rule_id) for rule_id in rule_ids] if rule_ids else loaded.rules
    with progress_display() as progress:
        results = list(run_cases(chosen, loaded, progress))
        runs = () if rule_ids else (run_exception_cases, run_response_cases)
        tuning = [result for run in runs for result in run(loaded, progress)]
    with reading_progress() as bar, open_judge(settings, bar, is_measuring=True) as direct:
        if direct and policy:
            judged = list(run_judged_cases(chosen, direct, policy))
            asked = {result.rule for result in judged}
            results = [r for r in results if r.verdict != "skipped" or r.rule not in asked] + judged
            report_judge_work(direct.name, direct.work, sampled_shares(loaded, policy))
    raise typer.Exit(report_cases(chosen, results, tuning, output))


@commands.command()
def profile(
    paths: LogPaths,
    rules: RulesOption = None,
    top: Annotated[int, typer.Option(min=1, help="How many rules to show.")] = 20,
    output: FormatOption = "table",
) -> None:
    """Show which rules cost the most CPU time on your logs."""
    settings = load_settings(rules=rules)
    scanner = open_scanner(settings)
    costs = measure(scanner, read_events(paths, settings))
    total = sum(cost.seconds for cost in costs) or 1
    rows = [
        {
            "rule_id": cost.rule_id,
            "ms": round(cost.seconds * 1000, 2),
            "percent": round(100 * cost.seconds / total, 1),
            "candidates": cost.candidates,
            "hits": cost.hits,
            "undecided": cost.undecided,
            "title": scanner.rules.rule(cost.rule_id).title,
        }
        for cost in costs[:top]
    ]
    print_rows(rows, output)
