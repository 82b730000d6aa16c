"""What a report reads from the store."""

from __future__ import annotations

from datetime import datetime

from agentweir.base.errors import AgentweirError
from agentweir.reports.timeline import Change, Traffic
from agentweir.rules.mappings import FRAMEWORKS
from agentweir.store import Store
from agentweir.store.connection import Row


def check_framework(framework: str) -> None:
    if framework not in FRAMEWORKS:
        raise AgentweirError(f"no framework is named {framework!r}: use {', '.join(FRAMEWORKS)}")


def _within(column: str) -> str:
    since, until = (f"toDateTime64({{{name}:Int64}}, 0, 'UTC')" for name in ("since", "until"))
    return f"{column} >= {since} AND {column} < {until}"


class Queries:
    def __init__(self, store: Store, framework: str, since: datetime, until: datetime) -> None:
        # It becomes the name of a column.
        check_framework(framework)
        self._store = store
        self._framework = framework
        self._parameters = {
            "framework": framework,
            "since": int(since.timestamp()),
            "until": int(until.timestamp()),
        }

    def _rows(self, sql: str, **more: object) -> list[Row]:
        return self._store.query(sql, self._parameters | more)

    def names(self) -> dict[str, str]:
        sql = "SELECT id, name FROM framework_entries WHERE framework = {framework:String}"
        return {row["id"]: row["name"] for row in self._rows(sql)}

    def scanned(self) -> dict[datetime, Traffic]:
        rows = self._rows(
            "SELECT minute, sum(records) AS r, sum(events) AS e FROM traffic "
            f"WHERE outcome = 'scanned' AND {_within('minute')} GROUP BY minute HAVING r > 0"
        )
        return {row["minute"]: Traffic(row["r"], row["e"]) for row in rows}

    def rulesets_with_hits(self) -> dict[datetime, frozenset[str]]:
        rows = self._rows(
            "SELECT toStartOfMinute(detected_at) AS minute, groupUniqArray(ruleset) AS rulesets "
            f"FROM hits WHERE {_within('detected_at')} "
            "AND row_id NOT IN (SELECT row_id FROM superseded) GROUP BY minute"
        )
        return {row["minute"]: frozenset(row["rulesets"]) for row in rows}

    def changes(self) -> list[Change]:
        sql = "SELECT time, worker, running FROM deployments WHERE running != '' ORDER BY time"
        return [Change(**row) for row in self._rows(sql)]

    def loaded(self) -> dict[str, datetime]:
        sql = "SELECT ruleset, max(loaded_at) AS latest FROM ruleset_members GROUP BY ruleset"
        return {row["ruleset"]: row["latest"] for row in self._rows(sql)}

    def mapped_rules(self, rulesets: list[str]) -> list[Row]:
        """Oldest first. A commit that loaded as two digests may have had a rule on and off."""
        return self._rows(
            """
            SELECT mapping.id AS control, ruleset, rule_id, title, reason,
                if(state = 'active' AND (ruleset, rule_id) IN
                    (SELECT ruleset, rule_id FROM ruleset_members WHERE state != 'active'),
                    'varied', state) AS standing
            FROM rules ARRAY JOIN mappings AS mapping
            WHERE mapping.framework = {framework:String} AND has({rulesets:Array(String)}, ruleset)
            ORDER BY loaded_at
            """,
            rulesets=rulesets,
        )

    def hits_by_control(self, view: str) -> list[Row]:
        return self._rows(
            "SELECT control, rule_id, severity, any(title) AS name, count() AS total "
            f"FROM {view} ARRAY JOIN {self._framework} AS control "
            f"WHERE {_within('detected_at')} GROUP BY control, rule_id, severity "
            "ORDER BY severity DESC"
        )

    def alert_count(self) -> int:
        [row] = self._rows(
            "SELECT count() AS total FROM alerts "
            f"WHERE notEmpty({self._framework}) AND {_within('detected_at')}"
        )
        return int(row["total"])

    def blind_spots(self) -> dict[str, int]:
        rows = self._rows(
            f"""
            SELECT toString(outcome) AS kind, sum(records) AS total FROM traffic
            WHERE {_within("minute")} GROUP BY kind
            UNION ALL SELECT 'undecided', count() FROM undecided WHERE {_within("detected_at")}
            UNION ALL SELECT 'suppressed', sum(hits) FROM suppressed_hits WHERE {_within("minute")}
            """
        )
        return {row["kind"]: row["total"] for row in rows}
