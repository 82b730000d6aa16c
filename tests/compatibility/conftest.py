import pytest

from compatibility.releases import FOLDER, Release


@pytest.fixture(params=sorted(FOLDER.iterdir()), ids=lambda folder: folder.name)
def release(request):
    return Release(request.param)


@pytest.fixture
def old_rules(release, tmp_path):
    return release.rules_repository(tmp_path)


@pytest.fixture
def old_store(release, tmp_path):
    return release.store(tmp_path / "store")
