"""The faults. Each waits until a proxy holds an insert, so none can strike an idle pipeline."""

import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from threading import Thread

from ops.chaos.events import RULES
from ops.chaos.proxy import HeldInsert, Moment, Proxy, Trap
from ops.rig import Rig, RigError, WorkerProcess
from ops.stack import Service

_OUTAGE_SECONDS = 2
_EXIT_SECONDS = 60


class Faults:
    def __init__(self, rig: Rig, send_more: Callable[[], Thread]) -> None:
        """``send_more`` starts on the next share of the events, and returns at once."""
        self._rig = rig
        self._send_more = send_more
        self._trap = Trap()
        self._workers: dict[Proxy, WorkerProcess] = {}

    def start_worker(self) -> None:
        port = self._rig.clickhouse.ports[0]
        proxy = Proxy(port, self._trap)
        url = self._rig.clickhouse.setting.replace(f":{port}/", f":{proxy.server_port}/")
        self._workers[proxy] = self._rig.start_worker(str(RULES), url)

    def kill_before_insert(self) -> str:
        return self._kill(Moment.BEFORE)

    def kill_after_insert(self) -> str:
        return self._kill(Moment.AFTER)

    def drop_reply(self) -> str:
        self._hold(Moment.AFTER).drop()
        return "Dropped the reply to an insert that had succeeded"

    def add_worker(self) -> str:
        held = self._hold(Moment.BEFORE)
        self.start_worker()
        # The insert lands after the rebalance, when its partitions may have another writer.
        self._rig.wait_until_joined()
        held.release()
        return f"Added a worker while {Moment.BEFORE.value}"

    def remove_worker(self) -> str:
        held = self._hold(Moment.BEFORE)
        worker = self._take_out(held)
        worker.process.terminate()
        self._rig.wait_for("a worker to begin stopping", lambda: "stopping" in worker.log)
        held.release()
        try:
            status = worker.process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            raise RigError(f"{worker.name} ignored SIGTERM:\n{worker.log[-4000:]}") from None
        held.proxy.retire()
        return f"Removed {worker.name} with SIGTERM (exit {status}) while {Moment.BEFORE.value}"

    def kill_before_state(self) -> str:
        return self._kill(Moment.STATE)

    def freeze_worker(self) -> str:
        """It wakes with a write in hand, after another worker has moved the same state on."""
        rig = self._rig
        rig.wait_until_state_is_shared()
        held = self._hold(Moment.STATE)
        worker = self._workers[held.proxy]
        worker.process.send_signal(signal.SIGSTOP)
        rig.workers.remove(worker)
        try:
            rig.wait_until_state_is_shared()
            self._send_more().join()
            rig.wait_until_done()
        finally:
            rig.workers.append(worker)
            held.release()
            worker.process.send_signal(signal.SIGCONT)
        rig.wait_until_state_is_shared()
        return f"Froze {worker.name} until another had taken over, while {Moment.STATE.value}"

    def restart_clickhouse(self) -> str:
        return self._restart(self._rig.clickhouse, Moment.BEFORE)

    def restart_kafka(self) -> str:
        # After the insert, so that the commit which follows finds no broker.
        return self._restart(self._rig.kafka, Moment.AFTER)

    def _kill(self, moment: Moment) -> str:
        held = self._hold(moment)
        worker = self._take_out(held)
        worker.kill()
        held.proxy.retire()
        held.drop()
        self.start_worker()
        return f"Killed {worker.name} with SIGKILL while {moment.value}"

    def _restart(self, service: Service, moment: Moment) -> str:
        self._rig.wait_until_joined()  # A worker that starts without its servers exits.
        held, ports = self._hold(moment), service.ports
        service.kill()
        held.release()
        time.sleep(_OUTAGE_SECONDS)
        if service.start().ports != ports:
            raise RigError(f"another program took the port of {service.name}")
        return f"Killed and restarted {service.name} while {moment.value}"

    def _hold(self, moment: Moment) -> HeldInsert:
        self._trap.set(moment)
        self._send_more()
        self._rig.wait_for("an insert to strike at", lambda: self._trap.caught)
        self._rig.check_workers()
        assert self._trap.caught
        return self._trap.caught

    def _take_out(self, held: HeldInsert) -> WorkerProcess:
        worker = self._workers.pop(held.proxy)
        self._rig.workers.remove(worker)
        return worker


Plan = Sequence[Callable[[Faults], str]]

_KILLS = [Faults.kill_before_insert, Faults.kill_after_insert]
_RESIZE = [Faults.add_worker, Faults.remove_worker]

SHORT: Plan = [
    Faults.drop_reply,
    Faults.restart_clickhouse,
    *_RESIZE,
    Faults.freeze_worker,
    Faults.restart_kafka,
    *_KILLS,
]
FULL: Plan = [
    *_KILLS,
    Faults.freeze_worker,
    Faults.drop_reply,
    Faults.kill_before_state,
    *_KILLS,
    Faults.restart_clickhouse,
    *_KILLS,
    *_RESIZE,
    Faults.freeze_worker,
    *_KILLS,
    Faults.restart_kafka,
    Faults.kill_before_state,
    *_KILLS,
]


def shares_for(plan: Plan) -> int:
    """How many shares of the events the faults send. A freeze sends two."""
    return len(plan) + plan.count(Faults.freeze_worker)
