"""One Apache Kafka node in KRaft mode, run from Apache's own jars."""

import uuid
from pathlib import Path

from ops.stack.java import java_command, run_tool
from ops.stack.service import LOOPBACK, MissingToolError, Service

_POM = Path(__file__).with_name("pom.xml")

_PROPERTIES = """\
process.roles=broker,controller
node.id=1
listeners=PLAINTEXT://{host}:{port},CONTROLLER://{host}:{controller_port}
advertised.listeners=PLAINTEXT://{host}:{port}
controller.listener.names=CONTROLLER
controller.quorum.voters=1@{host}:{controller_port}
log.dirs=data
auto.create.topics.enable=false
group.initial.rebalance.delay.ms=0
offsets.topic.num.partitions=1
offsets.topic.replication.factor=1
transaction.state.log.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
log.cleaner.dedupe.buffer.size=8388608
# After a crash, the node cannot register again until its old session has expired.
broker.heartbeat.interval.ms=500
broker.session.timeout.ms=4000
"""


class Kafka(Service):
    name = "Kafka"
    usual_ports = (9092, 9093)

    @property
    def setting(self) -> str:
        return f"{LOOPBACK}:{self.ports[0]}"

    def _prepare(self) -> list[str]:
        try:
            java = java_command(self.name, _POM)
        except MissingToolError as missing:
            raise MissingToolError(
                f"{missing} Install it, or set AGENTWEIR_KAFKA to a broker that you already run."
            ) from None
        properties = self.folder / "server.properties"
        properties.write_text(self._properties())
        if not (self.folder / "data" / "meta.properties").exists():
            cluster_id = uuid.uuid4().hex[:21] + "A"  # 16 bytes in base64
            tool = ["kafka.tools.StorageTool", "format", "-t", cluster_id, "-c", str(properties)]
            command = [*java, *tool, *self._format_options()]
            run_tool(command, self.folder, "Kafka could not format its data folder")
        return [*java, "kafka.Kafka", str(properties)]

    def _properties(self) -> str:
        port, controller_port = self.ports[:2]
        return _PROPERTIES.format(host=LOOPBACK, port=port, controller_port=controller_port)

    def _format_options(self) -> list[str]:
        return []

    def _is_ready(self) -> bool:
        # The port opens before the broker serves requests.
        return b"Kafka Server started" in self.log.read_bytes()
