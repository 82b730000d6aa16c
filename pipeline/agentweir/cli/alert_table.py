"""Alerts as a table for people: what and where on one line, the evidence beneath it."""

from collections.abc import Iterable
from datetime import UTC

from rich.text import Text

from agentweir.alerts.model import Alert
from agentweir.base.text import visible
from agentweir.cli.output import console, severity_style, shortened

_TIME_WIDTH = len("2026-05-25 08:14:32")
_SEVERITY_WIDTH = len("critical")
_RULE_WIDTH = len("ATR-2026-00001")
_INDENT = "    "
_LEAD_IN = 20


def print_alerts(alerts: Iterable[Alert]) -> None:
    """Prints each alert as it comes, and nothing if there is none."""
    terminal = console()
    for number, alert in enumerate(alerts):
        if number == 0:
            heading = _columns("time (UTC)", "severity", "rule", "title", "")
            terminal.print(heading, Text("─" * min(terminal.width, 80)), sep="\n", style="bold")
        lines = [
            _headline(alert),
            _place(alert),
            *_evidence(alert, terminal.width),
            _verdict(alert),
        ]
        lines = [line for line in lines if line.plain.strip()]
        for line in lines:
            line.truncate(terminal.width, overflow="ellipsis")
        terminal.print(*lines, Text(), sep="\n", soft_wrap=True)


def _columns(time: str, severity: str, rule: str, title: str, style: str) -> Text:
    return Text.assemble(
        f"{time:{_TIME_WIDTH}}  ",
        (f"{severity:{_SEVERITY_WIDTH}}", style),
        f"  {visible(rule):{_RULE_WIDTH}}  {visible(title)}",
    )


def _headline(alert: Alert) -> Text:
    return _columns(
        alert.timestamp.astimezone(UTC).isoformat(" ")[:_TIME_WIDTH],
        "info" if alert.severity == "informational" else alert.severity,
        alert.rule_id,
        alert.title if alert.status == "alert" else f"({alert.status}) {alert.title}",
        severity_style(alert.severity),
    )


def _place(alert: Alert) -> Text:
    named = {"session": alert.session_id, "agent": alert.agent_id, "tool": alert.tool_name}
    named |= {"server": alert.server, "user": alert.user_id}
    # Cut one by one, so that a long id cannot push the others off the line.
    parts = [f"{name} {shortened(visible(value), 36)}" for name, value in named.items() if value]
    if not alert.session_id:
        parts.append(visible(alert.source))
    parts += map(visible, alert.owasp_llm[:1] + alert.mitre_atlas[:1])
    return Text(_INDENT + "  ".join(parts), style="dim")


def _evidence(alert: Alert, width: int) -> list[Text]:
    label = f"{_INDENT}{visible(alert.field)}: " if alert.field else _INDENT
    before = visible(alert.evidence[: alert.match_start])
    match = visible(alert.evidence[alert.match_start : alert.match_end])
    rest = alert.evidence[alert.match_end :]
    # What follows the finding of a rule that spans events is in lines of our own.
    after, *lines = map(visible, [rest] if alert.field else rest.split("\n"))
    # Context gives way before the match does.
    room = max(width - len(label) - len(match) - min(len(after), _LEAD_IN), 1)
    if len(before) > room:
        before = "…" + before[len(before) - room + 1 :]
    first = Text.assemble((label, "dim"), before, (match, "bold"), after)
    return [first, *(Text(_INDENT + line) for line in lines)]


def _verdict(alert: Alert) -> Text:
    return Text(_INDENT + visible(alert.judge_note), style="dim")
