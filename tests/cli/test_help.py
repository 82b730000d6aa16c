"""The lists of commands."""

import re

import pytest


def listed(text):
    return dict(re.findall(r"^  (\S+) +(.*)", text.partition("Commands:\n")[2], re.MULTILINE))


@pytest.mark.parametrize("group", ["", "incidents", "rules", "audit", "private-judge"])
def test_no_summary_is_cut_short(agentweir, group):
    summaries = listed(agentweir(*group.split(), "--help").stdout)
    assert summaries
    assert not [name for name, summary in summaries.items() if summary.endswith("...")]


def test_each_listed_command_is_in_its_module(agentweir):
    for name in listed(agentweir("--help").stdout):
        assert agentweir(name, "--help").stdout.startswith(f"Usage: agentweir {name} ")
