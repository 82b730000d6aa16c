"""Following a folder, as a person or Kubernetes changes it."""

import os

import pytest

from agentweir.base.errors import AgentweirError
from agentweir.worker.reload import folder_origin
from agentweir.worker.reload.folder_origin import FolderOrigin
from rule_repositories import rule_text, write_files


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr(folder_origin, "QUIET_SECONDS", 0)


@pytest.fixture
def folder(tmp_path):
    write_files(tmp_path / "rules", {"a.yaml": rule_text("A", "alpha")})
    return tmp_path / "rules"


def swap_config_map(mount, version, files):
    """As the kubelet does, up to the moment before it mends the visible links."""
    write_files(mount / version, files)
    (mount / "..data_tmp").symlink_to(version)
    (mount / "..data_tmp").replace(mount / "..data")


def test_a_config_map_swap_is_taken_whole(follow, tmp_path):
    mount = tmp_path / "mount"
    swap_config_map(mount, "..v1", {"a.yaml": rule_text("A", "alpha")})
    (mount / "a.yaml").symlink_to("..data/a.yaml")
    followed = follow(mount)
    swap_config_map(
        mount, "..v2", {"b.yaml": rule_text("B", "beta"), "g.yaml": rule_text("G", "gamma")}
    )
    assert (followed.check(), followed.fired) == ("", ["B", "G"])
    swap_config_map(mount, "..v3", {"b.yaml": "id: ["})
    assert followed.check().startswith("b.yaml:")
    assert follow(mount).fired == ["B", "G"]
    assert followed.outcomes == ["deployed", "deployed", "rejected", "rejected", "restored"]


def test_touching_a_file_is_no_reload_and_undoing_a_mistake_clears_it(follow, folder):
    followed = follow(folder)
    scanner = followed.reloader.scanner
    os.utime(folder / "a.yaml", (0, 0))
    followed.check()
    for text in ("id: [", None):
        write_files(folder, {"b.yaml": text})
        followed.check()
    assert followed.reloader.scanner is scanner
    assert followed.outcomes == ["deployed", "rejected", "unchanged"]


@pytest.mark.parametrize("change", [{"b.yaml": "half"}, {"a.yaml": "half"}, {"a.yaml": None}])
def test_a_folder_in_mid_change_is_not_read(folder, monkeypatch, change):
    with monkeypatch.context() as patch:
        patch.setattr(folder_origin.time, "sleep", lambda _: write_files(folder, change))
        assert FolderOrigin(str(folder)).read() is None
    assert FolderOrigin(str(folder)).read() is not None


@pytest.mark.parametrize(("link", "target"), [("b.yaml", "b.yaml"), ("more", "."), ("..data", ".")])
def test_no_link_leads_outside(folder, tmp_path, link, target):
    write_files(tmp_path / "outside", {"b.yaml": rule_text("B", "beta")})
    (folder / link).symlink_to(tmp_path / "outside" / target)
    with pytest.raises(AgentweirError, match="leads outside"):
        FolderOrigin(str(folder)).read()


def test_links_inside_are_followed_but_not_round_a_loop(folder):
    write_files(folder, {"shared/t.yaml": "rules: []"})
    (folder / "tuning").symlink_to("shared")
    (folder / "shared/loop").symlink_to("..")
    _, tree = FolderOrigin(str(folder)).read()
    assert list(tree.files) == ["a.yaml", "shared/t.yaml", "tuning/t.yaml"]
