"""Prints what ``rules diff``, ``rules explain`` and ``rules eval`` found."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import PurePath
from typing import Any

from agentweir.base.text import count, visible
from agentweir.cli.options import DiffFormat, Format
from agentweir.cli.output import print_json, print_rows, print_table, say
from agentweir.review.diff import Difference
from agentweir.review.explanation import Explanation

_KINDS = ("gained", "lost", "regraded")
_RESPONSE_KINDS = ("stricter", "laxer")
# A comment on GitHub holds 65,536 characters.
_MOST_MARKDOWN = 60_000

_SESSION_HEADINGS = {
    "provenance": "Sessions in which the agent acted on planted text",
    "provenance_alone": "The same, with every other rule off",
    "lower_grade": "Sessions with the lower grade, a request in outside text",
    "any_rule": "Sessions with any alert",
}


def print_difference(difference: Difference, output: DiffFormat, failures: Sequence[str]) -> None:
    totals = ", ".join(f"{difference.total(kind):,} {kind}" for kind in _KINDS)
    headline = f"Alerts on {count(difference.records, 'record')}: {totals}."
    if difference.unscanned:
        headline += f" {count(len(difference.unscanned), 'record')} went unscanned."
    notes = []
    if any(difference.stops):
        before, after = (Counter(stops.values()) for stops in difference.stops)
        notes.append(
            f"A guard would deny {count(after['deny'], 'call')} and ask about {after['ask']:,}. "
            f"Before, it would deny {before['deny']:,} and ask about {before['ask']:,}."
        )
    kinds = _KINDS + _RESPONSE_KINDS * any(map(difference.total, _RESPONSE_KINDS))
    if silenced := [rule.id for rule in difference.silenced]:
        notes.append(f"{count(len(silenced), 'rule')} can no longer alert: {', '.join(silenced)}")
    rows: list[dict[str, Any]] = [
        {"rule_id": change.rule_id, **{k: change.count(k) for k in kinds}, "title": change.title}
        for change in difference.changes()
    ]
    examples = [
        [
            {
                "change": kind,
                "source": alert.source,
                "field": alert.field,
                "evidence": alert.evidence,
            }
            for kind, alerts in change.examples.items()
            for alert in alerts
        ]
        for change in difference.changes()
    ]
    if output == "json":
        print_json(r | {"examples": e} for r, e in zip(rows, examples, strict=True))
    elif output == "markdown":
        print(_markdown(headline, notes, failures, rows, examples))
    else:
        print_rows(rows)
        for row, shown in zip(rows, examples, strict=True):
            for example in shown:
                print("\n" + visible(f"{example['change']} {row['rule_id']} {example['source']}"))
                print(visible(f"  {example['field']}: {example['evidence']}"))
    for line in (*difference.unscanned[:20], headline, *notes, *failures):
        say(line)


def _markdown(
    headline: str,
    notes: Sequence[str],
    failures: Sequence[str],
    rows: Sequence[Mapping[str, Any]],
    examples: Sequence[Sequence[Mapping[str, str]]],
) -> str:
    lines = ["### Rules diff", "", headline, *(f"\n**Failed: {line}.**" for line in failures)]
    lines += (f"\n{_code(note)}" for note in notes)
    kinds = [kind for kind in _KINDS + _RESPONSE_KINDS if rows and kind in rows[0]]
    if rows:
        headings = " | ".join(kind.capitalize() for kind in kinds)
        lines += ["", f"| Rule | {headings} | Title |", f"|---|{'--:|' * len(kinds)}---|"]
    for row in rows:
        cells = [_code(row["rule_id"]), *(f"{row[kind]:,}" for kind in kinds), _code(row["title"])]
        lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    lines += ["", "#### Examples", ""] if any(examples) else []
    for row, shown in zip(rows, examples, strict=True):
        lines += [
            f"- {e['change']} {_code(row['rule_id'])} at {_code(PurePath(e['source']).name)}: "
            + _code(e["evidence"])
            for e in shown
        ]
    text = "\n".join(lines)
    return (
        text
        if len(text) < _MOST_MARKDOWN
        else text[: text.rfind("\n", 0, _MOST_MARKDOWN)] + "\n\n(cut short)"
    )


def _code(text: str) -> str:
    """Within a code span nothing is markup, a link or a mention."""
    return "`" + (visible(text).replace("`", "\\x60") or " ") + "`"


def print_explanation(explanation: Explanation, source: str, output: Format) -> None:
    if output == "json":
        print_json([{"source": source, **asdict(explanation)}])
        return
    verdict = explanation.verdict.replace("_", " ")
    subject = f"{explanation.rule_id} on {source} ({explanation.event})"
    lines = [
        f"{subject}: {verdict}, since {explanation.because}",
        *(f"  condition {name}: {outcome}" for name, outcome in explanation.conditions.items()),
        *(f"  reason: {reason}" for reason in explanation.reasons),
        *(f"  tuning at {entry}" for entry in explanation.tuning),
        *(f"  exception {name}: {outcome}" for name, outcome in explanation.exceptions.items()),
    ]
    for passage in explanation.suspicions:
        by = ", ".join(passage["rules"]) or "the model"
        lines.append(f"  suspect passage, by {by}, score {passage['score']}: {passage['text']}")
    for name, values in (explanation.call or {}).items():
        lines.append(f"  the call's {name}: {', '.join(values) or 'none known'}")
    print("\n".join(map(visible, lines)))


def print_evaluation(summary: Mapping[str, Any], top: int) -> None:
    for heading, key in (
        ("Recall", "recall"),
        ("  on attacks that overlap a rule's test case", "recall_on_overlap"),
        ("  without those", "recall_without_overlap"),
        ("False alarms", "false_alarms"),
    ):
        print(f"{heading:46}{_rate(summary[key])}")
    for rows in (summary["by_source"], summary["by_rule"][:top]):
        print()
        print_rows(
            [{k: _rate(v) if isinstance(v, dict) else v for k, v in r.items()} for r in rows]
        )
    _print_judge(summary)


def print_session_evaluation(summary: Mapping[str, Any], top: int) -> None:
    sources = summary["by_source"]
    if len(sources) > 1:
        _print_sources(sources, summary["mean"])
    else:
        _print_one_source(summary, top)
    _print_judge(summary)
    for source in sources:
        left_out = f"Left out of {source['source']}" if len(sources) > 1 else "Left out"
        if unlabelled := source["unlabelled_sessions"]:
            say(f"{left_out}: {count(unlabelled, 'session')} with no label.")
        if missing := source["missing_sessions"]:
            say(f"{left_out}: {count(missing, 'label')} whose session is not in the logs.")


def _print_one_source(summary: Mapping[str, Any], top: int) -> None:
    for measure, heading in _SESSION_HEADINGS.items():
        print(heading)
        for label, rate in summary[measure].items():
            print(f"  {visible(label):11} {_rate(rate)}")
    print()
    rows = [
        {"rule_id": rule["rule_id"]} | {label: r["flagged"] for label, r in rule["labels"].items()}
        for rule in summary["by_rule"][:top]
    ]
    print_rows(rows)


def _print_sources(sources: Sequence[Mapping[str, Any]], means: Mapping[str, Any]) -> None:
    """A table for each measure, with a row for each source and a column for each label."""
    for number, (measure, heading) in enumerate(_SESSION_HEADINGS.items()):
        mean = means[measure]
        rows = [[one["source"], *map(_share, map(one[measure].get, mean))] for one in sources]
        rows.append(["mean over sources", *(f"{one['rate']:.1%}" for one in mean.values())])
        print("\n" * bool(number) + heading)
        print_table(["source", *mean], rows)


def _share(rate: Mapping[str, Any] | None) -> str:
    return f"{rate['rate']:.1%}, {rate['flagged']:,} of {rate['total']:,}" if rate else "-"


def _print_judge(summary: Mapping[str, Any]) -> None:
    if judge := summary.get("judge"):
        print("\n" + visible(f"The judge, {judge['name']}"))
        for logs, found in judge["logs"].items():
            outcomes = (
                f"{found[name]:,} {name}" for name in ("confirmed", "dismissed", "unjudged")
            )
            among = (
                f"{count(found['candidates'], 'candidate')} in {count(found['events'], 'event')}"
            )
            calls, tokens = (found[f"{name}_per_million_events"] for name in ("calls", "tokens"))
            print(f"  {visible(logs):8} {among}: {', '.join(outcomes)}")
            print(f"  {'':9}a million such events cost {calls:,} calls and {tokens:,} tokens")


def _rate(rate: Mapping[str, Any]) -> str:
    if not rate["total"]:
        return "-"
    interval = f"{rate['low']:.2%} to {rate['high']:.2%}"
    return f"{rate['rate']:.2%} ({interval}), {rate['flagged']:,} of {rate['total']:,}"
