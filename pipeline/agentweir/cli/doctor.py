"""``agentweir doctor``."""

import typer

from agentweir.base.text import count, visible
from agentweir.cli.options import (
    ClickHouseOption,
    FormatOption,
    JudgeModelOption,
    JudgeOption,
    KafkaOption,
    RulesOption,
)
from agentweir.cli.output import print_json, say

commands = typer.Typer()


@commands.command()
def doctor(
    kafka: KafkaOption = None,
    clickhouse: ClickHouseOption = None,
    rules: RulesOption = None,
    judge: JudgeOption = None,
    judge_model: JudgeModelOption = None,
    output: FormatOption = "table",
) -> None:
    """Check all that a worker needs, and say how to mend what fails.

    It changes nothing in Kafka or ClickHouse. Exits with 1 if a check fails.
    """
    from agentweir.base import logs
    from agentweir.doctor.checks import run_checks

    logs.silence_libraries()
    failures = 0
    for result in run_checks(
        kafka=kafka, clickhouse=clickhouse, rules=rules, judge=judge, judge_model=judge_model
    ):
        failures += result.status == "failed"
        if output == "json":
            print_json([result])
            continue
        print(visible(f"{result.status:<8} {result.check}: {result.detail}"), flush=True)
        if result.remedy:
            print(visible(f"{'':<8} To mend: {result.remedy}"), flush=True)
    say(f"{count(failures, 'check')} failed." if failures else "No check failed.")
    if failures:
        raise typer.Exit(1)
