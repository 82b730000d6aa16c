"""The coverage page and the compliance report, which show the same numbers."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from agentweir.console.filters import PageError, UrlParameters, choice, time_range
from agentweir.console.rendering import render
from agentweir.reports.build import build_reports
from agentweir.reports.exports import as_csv, as_json
from agentweir.reports.model import ComplianceReport, Control
from agentweir.reports.page import as_html
from agentweir.rules.catalogue import atlas_tactics, current_id, moves, technique_of
from agentweir.rules.mappings import FRAMEWORKS
from agentweir.store.connection import Connection
from agentweir.store.frameworks import stored_entries

_THREATS = ("owasp_llm", "owasp_agentic", "mitre_atlas")
_OTHER_VIEWS = ("nist_ai_rmf", "nist_csf", "iso_42001", "eu_ai_act")
_NO_TACTIC = "No tactic known"


def page(reader: Connection, query: UrlParameters) -> str:
    """Shows each entry with its rules and alerts in the period, or the rules of one entry."""
    framework = choice(query, "framework", FRAMEWORKS)
    if "entry" in query:
        return _entry_page(_report(reader, query), query)
    reports = _reports(reader, [framework] if framework else _THREATS, query)
    only_covered = choice(query, "only", ["covered"])
    shown = {
        report.framework: [one for one in report.main_controls if one.rules or not only_covered]
        for report in reports
    }
    old_ids = defaultdict(list)
    for old, new in moves().items():
        old_ids[technique_of(new)].append(old)
    return render(
        "coverage",
        query,
        reports=reports,
        shown=shown,
        views=_OTHER_VIEWS,
        view=framework,
        counted=_counted(reports[0], query),
        old_ids=old_ids,
        matrix=_by_tactic(reader, shown.get("mitre_atlas", [])),
    )


def report_page(reader: Connection, query: UrlParameters) -> str:
    return as_html(_report(reader, query), prints_rules="print_rules" in query)


def report_csv(reader: Connection, query: UrlParameters) -> str:
    return as_csv(_report(reader, query))


def report_json(reader: Connection, query: UrlParameters) -> str:
    return as_json(_report(reader, query))


def _entry_page(report: ComplianceReport, query: UrlParameters) -> str:
    wanted = current_id(query["entry"].strip().upper())
    control = next((one for one in report.controls if one.id.upper() == wanted), None)
    if control is None:
        raise PageError(f"This framework has no entry {wanted}.", "No such entry", 404)
    return render(
        "coverage_entry",
        query,
        report=report,
        control=control,
        parts_of_it=[one for one in report.controls if one.id.startswith(f"{control.id}.")],
        counted=_counted(report, query),
    )


def _report(reader: Connection, query: UrlParameters) -> ComplianceReport:
    framework = choice(query, "framework", FRAMEWORKS)
    if framework is None:
        raise PageError("this page needs the parameter framework")
    return _reports(reader, [framework], query)[0]


def _reports(
    reader: Connection, frameworks: Sequence[str], query: UrlParameters
) -> list[ComplianceReport]:
    since, until = time_range(query)
    return list(build_reports(reader, frameworks, since, until, current_ids=True))


def _counted(report: ComplianceReport, query: UrlParameters) -> dict[str, str]:
    """The report's period, which is widened to whole minutes, as the parameters of a list."""
    last = report.until - timedelta(microseconds=1)
    end = {"until": last.isoformat()} if "until" in query else {}
    return {"since": report.since.isoformat(), **end}


def _by_tactic(reader: Connection, techniques: Sequence[Control]) -> dict[str, list[Control]]:
    known = stored_entries(reader)
    columns: dict[str, list[Control]] = {tactic: [] for tactic in atlas_tactics()}
    for technique in techniques:
        entry = known.get(("mitre_atlas", technique.id))
        for tactic in (entry and entry.tactics) or [_NO_TACTIC]:
            columns.setdefault(tactic, []).append(technique)
    return {tactic: column for tactic, column in columns.items() if column}
