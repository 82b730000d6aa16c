from contextlib import closing

import pytest

from agentweir.settings import Settings
from agentweir.store import Store
from agentweir.store.connection import Connection
from agentweir.store.location import locate


@pytest.fixture(params=["embedded", pytest.param("server", marks=pytest.mark.server)])
def clickhouse(request, tmp_path):
    """The setting for an empty store, once for each engine."""
    if request.param == "server":
        return request.getfixturevalue("clickhouse_url")
    return str(tmp_path / "store")


@pytest.fixture
def settings(clickhouse):
    return Settings(clickhouse=clickhouse)


@pytest.fixture
def store(settings):
    with Store.open(settings, write=True) as store:
        yield store


@pytest.fixture
def admin(store, settings):
    """A connection that goes round the store's own rules."""
    with closing(Connection(locate(settings), write=True)) as connection:
        connection.enter_database()
        yield connection
