"""What happens to the workers and the brokers during a soak. Each fault is over before the next begins."""

import asyncio
import os
import signal
import time
from dataclasses import dataclass
from itertools import cycle
from random import Random

import psutil

from stream_app import Entry
from stream_app.control.admin import open_control
from tests.fixtures.brokers import wait_for
from tests.soak.cluster import SESSION_SECONDS
from tests.soak.feed import WATCHED

FREEZE_SECONDS = SESSION_SECONDS + 3


@dataclass
class Faults:
    kafka: object
    brokers: list
    supervisor: psutil.Process
    random: Random

    def __post_init__(self):
        # One process is frozen but never killed, so that a leak has time to show.
        self.spared = self.supervisor.children()[0]
        self._models = cycle(["lead", "default"])

    def schedule(self, rounds):
        """Every kind once in each round, in a seeded order."""
        kinds = [self.kill_worker, self.freeze_worker, self.kill_broker, self.freeze_broker]
        kinds += [self.swap_model, self.swap_watchlist]
        return [fault for _ in range(rounds) for fault in self.random.sample(kinds, len(kinds))]

    def kill_worker(self):
        victim = self.random.choice([child for child in self.supervisor.children() if child != self.spared])
        victim.kill()
        wait_for(lambda: len(set(self.supervisor.children()) - {victim}) == 3)

    def freeze_worker(self):
        victim = self.random.choice(self.supervisor.children())
        victim.suspend()
        time.sleep(FREEZE_SECONDS)
        victim.resume()

    def kill_broker(self):
        victim = self.random.choice(self.brokers)
        victim.stop()
        victim.start()

    def freeze_broker(self):
        group = self.random.choice(self.brokers).process.pid
        os.killpg(group, signal.SIGSTOP)
        time.sleep(FREEZE_SECONDS)
        os.killpg(group, signal.SIGCONT)

    def swap_model(self):
        self._control(lambda admin: admin.activate(next(self._models)))

    def swap_watchlist(self):
        """Every list has the one name that the documents mention, so the alerts stay predictable."""
        others = [f"Firm {self.random.getrandbits(32):x} Limited" for _ in range(1000)]
        self._control(lambda admin: admin.set_watchlist([Entry(name) for name in (WATCHED, *others)]))

    def _control(self, change):
        async def write():
            async with open_control(self.kafka) as admin:
                await change(admin)

        asyncio.run(write())
