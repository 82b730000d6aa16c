"""Records two rules repositories: a small one, and a team's copy of the shipped one."""

import json
import shutil

from compatibility import scenario
from compatibility.record_files import write, write_archive, write_rows, write_yaml


def _shipped_rule(repository, rule_id):
    return next(repository.rglob(f"{rule_id}-*.yaml"))


def record_small_repository(old, release):
    folder, shipped = release.folder, old.folder / "shipped"
    for name, rule in scenario.UPSTREAM_RULES.items():
        write_yaml(folder / f"upstream/rules/{name}.yaml", rule)
    for name, rule in scenario.LOCAL_RULES.items():
        write_yaml(folder / f"rules/local/{name}.yaml", rule)
    old.run("rules", "init", shipped)
    for name in scenario.SHIPPED_RULES:
        shutil.copy(_shipped_rule(shipped, name), folder / "rules/local")
    write_yaml(folder / "rules/ruleset.yaml", scenario.MANIFEST)
    rules = release.rules_repository(old.folder)
    old.run("rules", "pull")
    shutil.copy(rules / "ruleset.lock", folder / "rules")
    shown = {
        name: json.loads(old.run("rules", "show", name, "--format", "json"))
        for name in scenario.UPSTREAM_RULES | scenario.LOCAL_RULES
    }
    for root in (rules, folder / "rules"):
        write_yaml(root / "tuning/team.yaml", scenario.tuning(shown))
    write(folder / "printed/rules.jsonl", old.run("rules", "list", "--format", "json"))
    prompts = release.text("logs/prompts.jsonl")
    alerts = old.run("scan", "-", "--store", "--format", "json", input=prompts, status=1)
    write(folder / "printed/scan.jsonl", alerts)


def record_team_repository(old, release, cache):
    """The community pack stays in ``cache``: the repository only pins it."""
    folder, rules = release.folder / "team", old.folder / "team"
    old.run("rules", "init", rules)
    write_yaml(rules / "tuning/team.yaml", scenario.TEAM_TUNING)
    write_yaml(rules / "local/TEAM-1.yaml", scenario.TEAM_RULE)
    rule_id, before, after = scenario.TEAM_EDIT
    copy = _shipped_rule(rules, rule_id)
    copy.write_text(copy.read_text().replace(before, after))
    write_archive(folder / "rules.tar.xz", rules)

    settings = {"rules": rules, "cache": cache}
    listed = old.rows("rules", "list", **settings)
    write(folder / "rules.txt", "".join("{id} {state} {severity}\n".format_map(r) for r in listed))
    write(folder / "log.jsonl", scenario.TEAM_LOG)
    alerts = old.rows("scan", "-", input=scenario.TEAM_LOG, status=1, **settings)
    write_rows(folder / "scan.jsonl", alerts)
