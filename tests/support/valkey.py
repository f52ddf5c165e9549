"""Real Valkey servers, started by the tests on loopback ports.

Fixtures: `valkey` and `cluster` give a `Location` on a server that lasts the session, under a key
prefix of the test's own. `make_store(location)` gives a store to open; two are two replicas.
"""

import signal
import subprocess
import time
import uuid
from contextlib import ExitStack

import pytest

# Hypothesis draws on the constants of loaded modules, so none may load only after certain tests.
import liarsdice_server.store.valkey.store  # noqa: F401
from liarsdice_server.store.location import Location
from tests.support.ports import free_port
from tests.support.programs import require
from tests.support.waiting import WAIT_LIMIT

# A slow node must not be declared dead, but nodes wait a tenth of this to reconnect.
CLUSTER_NODE = ("--cluster-enabled", "yes", "--cluster-node-timeout", 60_000)
# By default, Valkey buffers acknowledged writes while a slow disk syncs, and a kill loses them.
SURVIVES_A_KILL = ("--appendonly", "yes", "--appendfsync", "no")
_SLOTS = 16384


class Valkey:
    """One valkey-server, with its files in `folder`. It can be stopped and started again."""

    def __init__(self, folder, *options, port=None, cli_options=()):
        self.folder = folder
        self.port = port or free_port()
        self.url = f"valkey://127.0.0.1:{self.port}"
        self._options = [str(option) for option in options]
        self._cli_options = [str(option) for option in cli_options]
        self._process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def pid(self):
        return self._process.pid

    def start(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        log = self.folder / "valkey.log"
        command = [require("valkey-server"), "--bind", "127.0.0.1", "--port", str(self.port)]
        command += ["--dir", str(self.folder), "--save", "", *self._options]
        with log.open("w") as output:
            self._process = subprocess.Popen(command, stdout=output, stderr=output)

        def ready():
            assert self._process.poll() is None, log.read_text()
            return "Ready to accept connections" in log.read_text()

        _wait_until(ready)

    def stop(self):
        """As in a crash."""
        if self._process:
            self._process.kill()
            self._process.wait()

    def pause(self):
        self._process.send_signal(signal.SIGSTOP)

    def resume(self):
        self._process.send_signal(signal.SIGCONT)

    def cli(self, *words):
        """The answer to a command, as valkey-cli prints it."""
        command = [require("valkey-cli"), "-h", "127.0.0.1", "-p", str(self.port)]
        command += [*self._cli_options, *map(str, words)]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    def keys(self, prefix=""):
        return self.cli("KEYS", f"{prefix}*").split()

    def location(self, **settings):
        return _location(self.port, **settings)


class Cluster:
    """Three primaries."""

    def __init__(self, folder, *options):
        options = (*CLUSTER_NODE, *options)
        self._buses = [free_port() for _ in range(3)]
        self.nodes = [
            Valkey(folder / f"node-{bus}", "--cluster-port", bus, *options) for bus in self._buses
        ]
        self.url = f"valkey+cluster://127.0.0.1:{self.nodes[0].port}"

    def __enter__(self):
        with ExitStack() as stack:
            for number, node in enumerate(self.nodes):
                stack.enter_context(node)
                first, beyond = (_SLOTS * n // 3 for n in (number, number + 1))
                node.cli("CLUSTER", "ADDSLOTSRANGE", first, beyond - 1)
                node.cli("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
                for other, bus in zip(self.nodes[:number], self._buses, strict=False):
                    node.cli("CLUSTER", "MEET", "127.0.0.1", other.port, bus)
            for node in self.nodes:
                _wait_until(lambda node=node: "cluster_state:ok" in node.cli("CLUSTER", "INFO"))
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    def keys(self, prefix=""):
        return [key for node in self.nodes for key in node.keys(prefix)]

    def location(self, **settings):
        return _location(self.nodes[0].port, cluster=True, **settings)


@pytest.fixture(scope="session")
def valkey_server(tmp_path_factory):
    with Valkey(tmp_path_factory.mktemp("valkey")) as server:
        yield server


@pytest.fixture(scope="session")
def cluster_servers(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as servers:
        yield servers


@pytest.fixture
def valkey(valkey_server):
    return valkey_server.location()


@pytest.fixture
def cluster(cluster_servers):
    return cluster_servers.location()


def _location(port, **settings):
    defaults = {"prefix": f"test-{uuid.uuid4().hex}", "timeout": WAIT_LIMIT}
    return Location(host="127.0.0.1", port=port, **defaults | settings)


def _wait_until(condition):
    deadline = time.monotonic() + WAIT_LIMIT
    while not condition():
        assert time.monotonic() < deadline, "Valkey did not start"
        time.sleep(0.05)
