"""ClickHouse over HTTP, served by the engine that the ``embedded`` extra installs."""

import hashlib
import http.client
import importlib.util
import secrets
import sys
from contextlib import closing
from pathlib import Path

from ops.stack.service import LOOPBACK, MissingToolError, Service, write_private

_USER = "agentweir"

_CONFIG = """\
<clickhouse>
  <listen_host>{host}</listen_host>
  <http_port>{port}</http_port>
  <users_config>users.xml</users_config>
</clickhouse>
"""

# The engine starts as `default` and fails if that user has a password, so it gets only the
# grants that serving takes.
_USERS = """\
<clickhouse>
  <profiles><default/></profiles>
  <quotas><default/></quotas>
  <users>
    <default>
      <password/>
      <networks><ip>{host}</ip></networks>
      <grants>
        <query>GRANT SYSTEM LISTEN ON *.*</query>
        <query>GRANT SELECT ON system.numbers</query>
      </grants>
    </default>
    <{user}>
      <password_sha256_hex>{password_digest}</password_sha256_hex>
      <networks><ip>{host}</ip></networks>
      <access_management>1</access_management>
    </{user}>
  </users>
</clickhouse>
"""


class ClickHouse(Service):
    name = "ClickHouse"
    usual_ports = (8123,)

    @property
    def setting(self) -> str:
        return self.url("agentweir")

    def url(self, database: str) -> str:
        return f"http://{_USER}:{self._password}@{LOOPBACK}:{self.ports[0]}/{database}"

    @property
    def _password(self) -> str:
        file = self.folder / "password"
        if not file.exists():
            write_private(file, secrets.token_hex(16))
        return file.read_text()

    def _prepare(self) -> list[str]:
        if importlib.util.find_spec("chdb") is None:
            raise MissingToolError(
                "ClickHouse needs the embedded extra. Run `make setup`, "
                "or set AGENTWEIR_CLICKHOUSE to a server that you already run."
            )
        digest = hashlib.sha256(self._password.encode()).hexdigest()
        users = _USERS.format(host=LOOPBACK, user=_USER, password_digest=digest)
        write_private(self.folder / "users.xml", users)
        config = _CONFIG.format(host=LOOPBACK, port=self.ports[0])
        (self.folder / "clickhouse-local.xml").write_text(config)
        server = Path(__file__).with_name("serve_clickhouse.py")
        return [sys.executable, "-P", str(server), str(self.folder / "data")]

    def _is_ready(self) -> bool:
        return self.runs("SELECT 1")

    def runs(self, statement: str) -> bool:
        """Sends a statement, and says whether it succeeded."""
        login = {"X-ClickHouse-User": _USER, "X-ClickHouse-Key": self._password}
        try:
            with closing(http.client.HTTPConnection(LOOPBACK, self.ports[0], timeout=2)) as server:
                server.request("POST", "/", statement, login)
                return server.getresponse().status == http.HTTPStatus.OK
        except (OSError, http.client.HTTPException):
            return False
