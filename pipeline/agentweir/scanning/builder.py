"""From settings to a scanner. Commands, ``doctor`` and workers share it, so they agree."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from agentweir.base.digest_key import DigestKey
from agentweir.base.errors import InvalidFilesError, Problem
from agentweir.base.progress import Progress, silent
from agentweir.base.secret_files import SecretError, read_secret
from agentweir.detect.candidates.finder import with_judge
from agentweir.detect.candidates.model import JudgePolicy
from agentweir.detect.scanner import MakeRow, Scanner
from agentweir.events.reader import RecordReader
from agentweir.judge.choice import judge_policy
from agentweir.repository.fetch import FetchError, is_git_url, server_of_clone
from agentweir.repository.git_remote import GitAccess
from agentweir.repository.loader import load_rules, refuse_local_sources
from agentweir.rules.model import RuleSet
from agentweir.settings import Settings


def build_scanner(
    settings: Settings,
    progress: Progress = silent,
    *,
    copy: Path | None = None,
    commit: str = "",
    reader: RecordReader | None = None,
    key: DigestKey | None = None,
    gate: Callable[[RuleSet, Progress], list[Problem]] | None = None,
    for_store: bool = False,
    for_judge: bool = False,
    warn: Callable[[str], object] = lambda warning: None,
) -> Scanner:
    """Loads, checks and compiles the rules that the settings name.

    ``copy`` is a folder to read in their place, holding ``commit``. ``reader`` lets a new scanner
    go on with what an earlier one has read. ``gate`` finds what keeps rules from being deployed.
    Commands pass none, so that one can find out what is wrong with such rules. ``for_store`` makes
    the rows of events too, and ``for_judge`` the candidates for the judge that the settings name.
    ``key`` is for digests that outlast the process.
    """
    reader, access = reader or build_reader(settings), git_access(settings)
    if gate and copy:
        refuse_local_sources(copy, access)
    policy = judge_policy(settings)
    rules = with_judge(load_rules(copy or settings.rules_location, progress, access), policy)
    if gate and (problems := gate(rules, progress)):
        raise InvalidFilesError(problems)
    for warning in (*map(str, rules.warnings), *_rules_that_cannot_run(rules)):
        warn(warning)
    rules = replace(rules, commit=commit or rules.commit)
    judge = policy if for_judge else None
    return scanner_for(
        rules, settings, progress, reader=reader, key=key, for_store=for_store, judge=judge
    )


def scanner_for(
    rules: RuleSet,
    settings: Settings,
    progress: Progress = silent,
    *,
    reader: RecordReader | None = None,
    key: DigestKey | None = None,
    for_store: bool = False,
    judge: JudgePolicy | None = None,
    across_events: bool = True,
) -> Scanner:
    """Compiles rules that are loaded already."""
    return Scanner(
        rules,
        progress,
        reader=reader or build_reader(settings),
        evidence=settings.evidence,
        max_alerts=settings.max_record_alerts,
        make_row=_row_maker(settings) if for_store and settings.store_events else None,
        judge=judge,
        key=key,
        across_events=across_events,
    )


def _row_maker(settings: Settings) -> MakeRow:
    from agentweir.store.event_rows import EventRowMaker  # The store is slow to import.

    return EventRowMaker(settings.event_text, settings.evidence).row


def build_reader(settings: Settings) -> RecordReader:
    return RecordReader(
        settings.log_format,
        settings.log_mapping,
        settings.max_record_bytes,
        settings.max_depth,
        settings.max_record_events,
    )


def git_access(settings: Settings) -> GitAccess:
    """The git credentials of the settings. The token is for the server that has the rules."""
    location = settings.rules_location or ""
    if is_git_url(location):
        home = location.partition("#")[0]
    elif location and (settings.rules_token or settings.rules_token_file):
        path = Path(location).expanduser()
        home = server_of_clone(path.parent if path.is_file() else path)
    else:
        home = ""
    return GitAccess(
        home=home,
        token=partial(_token, settings),
        ssh_key=settings.rules_ssh_key,
        known_hosts=settings.rules_ssh_known_hosts,
        allows_local_sources=settings.rules_local_sources,
    )


def _token(settings: Settings) -> str:
    if path := settings.rules_token_file:
        try:
            return read_secret(path, may_be_empty=True).strip()
        except SecretError as error:
            # As an outage, which a worker tries again: the file may be in mid-rotation.
            raise FetchError(f"rules_token_file: {path}: {error}") from None
    return settings.rules_token.get_secret_value().strip() if settings.rules_token else ""


def _rules_that_cannot_run(rules: RuleSet) -> list[str]:
    stuck = [rule for rule in rules.rules if rule.is_stuck]
    others = f" and {len(stuck) - 1} more" if len(stuck) > 1 else ""
    advice = "see `agentweir rules list --state cannot_run`"
    return [f"{rule.id} ({rule.reason}){others} cannot run: {advice}" for rule in stuck[:1]]
