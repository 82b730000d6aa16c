import shutil
from functools import cache

import pytest

from compatibility.releases import releases


@pytest.fixture(params=releases(), ids=lambda release: release.folder.name)
def release(request):
    return request.param


@pytest.fixture
def old_rules(release, tmp_path):
    return release.rules_repository(tmp_path)


@pytest.fixture(scope="session")
def migrated_stores(agentweir, tmp_path_factory):
    @cache
    def migrated(release):
        store = release.store(tmp_path_factory.mktemp("old") / "store")
        done = agentweir("migrate", "--clickhouse", store)
        assert done.returncode == 0, done.stderr
        return store

    return migrated


@pytest.fixture
def migrated_store(release, migrated_stores, tmp_path):
    """The test's own copy of the release's store, after ``agentweir migrate``."""
    return shutil.copytree(migrated_stores(release), tmp_path / "store", symlinks=True)


@pytest.fixture
def run(agentweir, migrated_store):
    """Runs a command on that store, and returns what it prints."""

    def run(*args, input=None, status=0):
        result = agentweir(*args, "--clickhouse", migrated_store, input=input)
        assert result.returncode == status, result.stderr
        return result.stdout

    return run
