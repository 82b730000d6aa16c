"""Fills a release's store from files, and records its rows and what commands print of them."""

import re
import shutil
from graphlib import TopologicalSorter

from compatibility import scenario, scenario_sessions
from compatibility.record_files import write, write_rows, write_yaml
from compatibility.releases import embedded_engine, expire_events
from judge_support import completion, usual_answer
from samples import json_lines


def scan_sessions(old, release):
    """Leaves incidents from files in the store, with people's changes and a judge's verdicts."""
    shutil.copytree(release.folder / "logs", old.folder / "logs")

    def scan(name, **settings):
        old.run("scan", f"logs/{name}.jsonl", "--store", status=1, **settings)

    scan("sessions")
    _store_twice(old.folder / "store", session="address")
    scan("sessions")
    scan("references", evidence="references")
    ids = {one["session_id"]: one["incident_id"] for one in old.rows("incidents", "list")}
    for session, command, *more in scenario_sessions.CHANGES:
        old.run("incidents", command, ids[session], *more, "--author", "robin")
    scan("worse")
    # The first scan leaves undecided hits, and the second gives them verdicts.
    for old.judge.answer in (lambda request: completion("No idea."), usual_answer):
        scan("judged", **old.with_judge)
    stale = old.folder / "rules/tuning/stale.yaml"
    write_yaml(stale, scenario.STALE_TUNING)
    scan("full (2)", evidence="full", event_text="all")
    stale.unlink()


def _store_twice(store, session):
    """Stands in for a second writer that raced the first. The release then marks the copy."""
    with embedded_engine(store) as engine:
        engine.command(
            "INSERT INTO agentweir.hits SELECT * REPLACE (detected_at + INTERVAL 1 SECOND AS detected_at) "
            f"FROM agentweir.hits WHERE session_id = '{session}'"
        )


def record_store(old, release):
    printed = release.folder / "printed"
    for status in ("alert", "shadow", "undecided"):
        listed = old.run("alerts", "--status", status, "--format", "json")
        write(printed / f"{status}.jsonl", listed)
    report = old.run("report", "--framework", "owasp_llm", "--since", "1d", "--format", "json")
    write(printed / "report.json", report)
    _record_incidents(old, printed)
    views = _record_tables(old, release.folder / "store")
    counts = " UNION ALL ".join(f"SELECT '{v}' AS view, count() AS rows FROM {v}" for v in views)
    write(printed / "views.jsonl", old.run("query", counts, "--format", "json"))
    for view in ("events", "judgements", "rule_precision"):
        write_rows(
            printed / f"{view}.jsonl", old.rows("query", f"SELECT * FROM {view} ORDER BY ALL")
        )


def _record_incidents(old, printed):
    incidents = old.rows("incidents", "list")
    write_rows(printed / "incidents.jsonl", incidents)

    def stories(chosen, **settings):
        return [old.rows("incidents", "show", one["incident_id"], **settings)[0] for one in chosen]

    write_rows(printed / "stories.jsonl", stories(incidents))
    later = expire_events(
        shutil.copytree(old.folder / "store", old.folder / "later", symlinks=True)
    )
    followed = [one for one in incidents if one["stage"] == "followed"]
    write_rows(printed / "stories-without-events.jsonl", stories(followed, clickhouse=later))


def _record_tables(old, folder):
    """Returns the names of the views."""
    with embedded_engine(old.folder / "store") as engine:
        schema = dict(
            engine.query(
                "SELECT name, formatQuery(create_table_query) FROM system.tables "
                "WHERE database = 'agentweir' ORDER BY name"
            ).result_rows
        )
        views = [name for name, sql in schema.items() if sql.startswith("CREATE VIEW")]
        for table in schema.keys() - views:
            rows = engine.raw_query(
                f"SELECT * FROM agentweir.{table}",
                settings={"asterisk_include_materialized_columns": 1},
                fmt="JSONEachRow",
            )
            assert rows, f"the scenario leaves no row in {table}"
            write_rows(folder / f"{table}.jsonl", json_lines(rows.decode()))
    # The first name in a statement is its own. A view must come after the others.
    reads = {name: re.findall(r"agentweir\.(\w+)", sql)[1:] for name, sql in schema.items()}
    statements = (f"{schema[name]};\n" for name in TopologicalSorter(reads).static_order())
    write(folder / "schema.sql", "".join(statements))
    return views
