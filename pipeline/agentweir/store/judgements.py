"""Records what became of each candidate, so that none is judged or counted twice."""

from collections.abc import Sequence
from dataclasses import asdict

from agentweir.detect.candidates.model import CandidateKey, Judgement
from agentweir.store.connection import Connection
from agentweir.store.time_range import TimeRange, within

_IDS_PER_LOOKUP = 1_000


def add_judgements(
    connection: Connection, judgements: Sequence[Judgement], group: str = ""
) -> None:
    """Call it after their hits are stored. ``group`` is that of the workers, if they judged."""
    rows = (asdict(judgement) | {"consumer_group": group} for judgement in judgements)
    connection.insert("stored_judgements", rows)


def settled_among(
    connection: Connection, keys: Sequence[CandidateKey], *, only_verdicts: bool = False
) -> set[CandidateKey]:
    """Those that have a judgement. With ``only_verdicts``, an unjudged one does not count."""
    sql = f"""
        SELECT DISTINCT alert_id, kind FROM stored_judgements
        WHERE alert_id IN {{ids:Array(String)}} {"AND outcome != 'unjudged'" * only_verdicts}
        """
    rows = connection.select_by_ids(sql, [alert_id for alert_id, _ in keys], _IDS_PER_LOOKUP)
    return {*keys} & {(row["alert_id"], row["kind"]) for row in rows}


def calls_by_hour(connection: Connection, group: str) -> dict[int, int]:
    """The calls of a group's recent candidates, by the hour since 1970 in which they were found."""
    sql = """
        SELECT intDiv(toUnixTimestamp(queued_at), 3600) AS hour, sum(calls) AS total
        FROM stored_judgements FINAL
        WHERE consumer_group = {group:String} AND queued_at > now() - INTERVAL 7 DAY GROUP BY hour
        """
    return {row["hour"]: row["total"] for row in connection.select(sql, {"group": group})}


def count_by_outcome(connection: Connection, period: TimeRange) -> dict[str, int]:
    sql = f"""
        SELECT toString(outcome) AS name, count() AS total FROM judgements
        WHERE {within("judged_at")} GROUP BY name
        """
    return {row["name"]: row["total"] for row in connection.select(sql, period._asdict())}
