"""The abuser's process. It prepares, floods from the first SIGUSR1, and reports at the second."""

import asyncio
import json
import os
import signal
import sys

import uvloop

from benchmarks.neighbour.caller import Ports
from benchmarks.neighbour.cases import CASES, Case


async def abuse(case: Case, ports: Ports) -> None:
    signals = asyncio.Semaphore(0)
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, signals.release)
    abuser = case.abuser(ports, case.transport, case.count)
    await abuser.prepare()
    print(json.dumps({"event": "prepared"}), flush=True)
    await signals.acquire()
    async with asyncio.TaskGroup() as group:
        group.create_task(abuser.flood())
        await signals.acquire()
        report = {
            "event": "tally",
            "counts": abuser.counts,
            "refusals": abuser.tally.refusals,
            "problems": abuser.problems(),
        }
        print(json.dumps(report), flush=True)


if __name__ == "__main__":
    name, grpc_address, http_address, lifetime = sys.argv[1:]
    signal.alarm(int(lifetime))  # ends it even if the benchmark has been killed
    os.nice(5)  # it may share a core with the neighbours, whose delays would count as the server's
    uvloop.run(abuse(CASES[name], Ports(grpc_address, http_address)))
