"""Keeps the deployment files in step with the code, since no test can run them."""

import re
from pathlib import Path

import pytest
import yaml

from agentweir.settings import Settings, load_settings

CHECKOUT = Path(__file__).resolve().parents[2]
OPS = CHECKOUT / "ops"
ALERTS = yaml.safe_load((OPS / "prometheus/alerts.yaml").read_text())["groups"][0]["rules"]
COMPOSE = yaml.safe_load((OPS / "compose.yaml").read_text())["services"]
POD = yaml.safe_load((OPS / "kubernetes/deployment.yaml").read_text())["spec"]["template"]["spec"]
POD_SETTINGS = yaml.safe_load((OPS / "kubernetes/settings.yaml").read_text())["data"]
INTAKE, INTAKE_SERVICE, _ = yaml.safe_load_all((OPS / "kubernetes/intake.yaml").read_text())
RUNBOOK = (CHECKOUT / "docs/operations/runbook.md").read_text()
GUIDE = (CHECKOUT / "docs/operations/deployment.md").read_text()
SOURCE = "".join(path.read_text() for path in (CHECKOUT / "pipeline").rglob("*.py"))


def test_every_metric_in_the_alert_rules_exists():
    used = set(re.findall(r"agentweir_\w+", " ".join(alert["expr"] for alert in ALERTS)))
    defined = re.findall(r'"(agentweir_\w+)"', SOURCE)
    of_both = re.findall(r'"agentweir_{server}_(\w+)"', SOURCE)
    defined += [f"agentweir_{server}_{name}" for server in ("intake", "guard") for name in of_both]
    assert used
    assert used <= {name + suffix for name in defined for suffix in ("", "_total", "_bucket")}


def test_the_runbook_has_an_entry_for_each_alert_and_no_other():
    assert re.findall(r"^### (Agentweir\w+)$", RUNBOOK, re.M) == [a["alert"] for a in ALERTS]
    for alert in ALERTS:
        assert (
            alert["annotations"]["runbook"]
            == f"docs/operations/runbook.md#{alert['alert'].lower()}"
        )


def test_every_variable_is_a_setting():
    files = [OPS / "Dockerfile", OPS / "compose.yaml", *OPS.glob("kubernetes/*")]
    text = RUNBOOK + GUIDE + "".join(path.read_text() for path in files)
    used = {name.lower() for name in re.findall(r"AGENTWEIR_(\w+)", text)}
    assert used - Settings.model_fields.keys() == {"cache", "corpus"}


def test_the_pods_settings_are_valid():
    Settings(**{k.removeprefix("AGENTWEIR_").lower(): v for k, v in POD_SETTINGS.items()})


def test_the_guide_creates_each_secret_file_where_the_pod_reads_it():
    [mount] = [m for m in POD["containers"][0]["volumeMounts"] if m["name"] == "secrets"]
    created = {f"{mount['mountPath']}/{name}" for name in re.findall(r"--from-file=(\S+)", GUIDE)}
    assert created == secret_files(POD_SETTINGS) | secret_files(intake_settings())


def secret_files(settings):
    return {value for name, value in settings.items() if name.endswith("_FILE") and value}


def intake_settings():
    [container] = INTAKE["spec"]["template"]["spec"]["containers"]
    return POD_SETTINGS | {variable["name"]: variable["value"] for variable in container["env"]}


def test_the_intakes_pod_starts_on_the_secrets_that_it_is_given(tmp_path, monkeypatch):
    pod = INTAKE["spec"]["template"]["spec"]
    [mount], [volume] = pod["containers"][0]["volumeMounts"], pod["volumes"]
    for item in volume["secret"]["items"]:
        (tmp_path / item["path"]).write_text(item["key"])
    for name, value in intake_settings().items():
        monkeypatch.setenv(name, value.replace(mount["mountPath"], str(tmp_path)))
    settings = load_settings()
    assert settings.intake_token.get_secret_value() == "intake-token"
    assert settings.clickhouse_password is None


def test_the_intakes_service_selects_its_pods_and_no_worker():
    labels = INTAKE["spec"]["template"]["metadata"]["labels"]
    assert INTAKE_SERVICE["spec"]["selector"] == labels != {"app.kubernetes.io/name": "agentweir"}


@pytest.mark.parametrize("probe", ["startupProbe", "livenessProbe", "readinessProbe"])
def test_each_probe_asks_for_a_route_that_exists(probe):
    path = POD["containers"][0][probe]["httpGet"]["path"]
    assert path in re.findall(r'"(/\w+)"', SOURCE)


@pytest.mark.parametrize("service", COMPOSE.values(), ids=COMPOSE)
def test_compose_publishes_only_on_loopback_and_has_no_default_password(service):
    assert all(port.startswith("127.0.0.1:") for port in service["ports"])
    for name, value in service["environment"].items():
        assert "PASSWORD" not in name or re.fullmatch(r"\$\{\w+:\?.*\}", value)
