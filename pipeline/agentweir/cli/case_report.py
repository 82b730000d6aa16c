"""Prints the results of ``rules test``."""

from collections import Counter
from collections.abc import Mapping, Sequence

from agentweir.base.text import count, visible
from agentweir.cli.options import Format
from agentweir.cli.output import print_json, say
from agentweir.detect.candidates.model import JudgeCounts
from agentweir.review.gate import TuningCaseResult, why_it_cannot_run
from agentweir.review.self_test import CaseResult
from agentweir.rules.model import NEEDS_A_JUDGE, Rule

_LEFT_OUT = ("skipped", "unjudged")


def report_cases(
    rules: Sequence[Rule],
    results: Sequence[CaseResult],
    tuning: Sequence[TuningCaseResult],
    output: Format,
) -> int:
    """Returns the exit status. As for a reload, a pinned source's failure is only a warning."""
    rows = [(r.rule.id, r.case.kind, r.case.location[-1], r.verdict, r.detail) for r in results]
    rows += [
        (
            e.name,
            f"{e.entry}_{e.kind}",
            e.number,
            "failed" if e.failure else "passed",
            e.failure,
        )
        for e in tuning
    ]
    failures = [(r.problem(), r.rule.is_local) for r in results if r.verdict == "failed"]
    failures += [
        (why_it_cannot_run(rule), rule.is_local)
        for rule in rules
        if rule.cannot_run not in ("", NEEDS_A_JUDGE)
    ]
    failures += [(r.problem(), not r.place.is_warning) for r in tuning if r.failure]
    if output == "json":
        columns = ("id", "kind", "index", "verdict", "detail")
        print_json(dict(zip(columns, row, strict=True)) for row in rows)
    else:
        for problem, is_ours in failures:
            print(visible(str(problem) if is_ours else f"warning: upstream: {problem}"))
    for result in results:
        if result.verdict == "contradictory":
            say(f"warning: {result.problem()}")
    left_out = ((r.rule.id, r.verdict, r.detail) for r in results if r.verdict in _LEFT_OUT)
    for (rule_id, verdict, why), cases in Counter(left_out).items():
        say(f"{rule_id}: {count(cases, 'case')} {verdict}: {why}")
    for kind in dict.fromkeys(row[1] for row in rows):
        verdicts = Counter(row[3] for row in rows if row[1] == kind)
        described = ", ".join(f"{number:,} {verdict}" for verdict, number in verdicts.most_common())
        say(f"{kind.replace('_', ' ')} cases: {described}")
    if not rows:
        say("These rules have no test cases.")
    if any(is_ours for _, is_ours in failures):
        return 1
    return 2 if any(result.verdict == "unjudged" for result in results) else 0


def report_judge_work(name: str, work: JudgeCounts, shares: Mapping[Rule, float]) -> None:
    votes = (
        share * rule.semantic.question.votes for rule, share in shares.items() if rule.semantic
    )
    say(f"{name}: {count(work.calls.total(), 'call')}, {count(work.tokens.total(), 'token')}.")
    say(
        f"The samples of {count(len(shares), 'semantic rule')} cost up to "
        f"{count(round(1e6 * sum(votes)), 'call')} for a million events. Suspicions, hits and long "
        "texts add to that: `agentweir rules eval` counts them on your logs."
    )
