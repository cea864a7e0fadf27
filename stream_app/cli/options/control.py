"""What the commands that read or write the control topic have in common."""

import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, TypeVar

from stream_app.cli.options.documents import flag
from stream_app.cli.options.groups import option_group
from stream_app.cli.options.kafka import with_kafka
from stream_app.cli.output.terminal import harmless, warn
from stream_app.kafka.settings import KafkaSettings

if TYPE_CHECKING:
    from stream_app.control.admin import Change, ControlAdmin

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Rollout:
    """The flags of a command that writes to the control topic."""

    kafka: KafkaSettings
    note: Annotated[str | None, flag("note", "Who and why, for the history.", metavar="TEXT")] = None
    wait: Annotated[bool, flag("wait", "Fail unless every live worker switches.")] = False
    wait_timeout: Annotated[
        float, flag("wait-timeout", "How long --wait waits.", min=0, metavar="SECONDS")
    ] = 30

    def make(self, change: Callable[["ControlAdmin"], Awaitable["Change"]]) -> None:
        """Write the change. If it concerns a model, print the model's id for scripts to read."""
        from stream_app.kafka.topics import ensure_topics

        async def write(admin: "ControlAdmin") -> None:
            if self.wait:
                # A user who may not read the status gets an error before anything has changed.
                await ensure_topics(self.kafka, self.kafka.status_topic)
                await admin.workers()
            made = await change(admin)
            _say(f"Offset {made.offset} of {self.kafka.control_topic}: {made.description}")
            if made.model:
                print(made.model, flush=True)
            if self.wait:
                _say(f"In effect on every live worker: {len(await admin.wait(made, self.wait_timeout))}")

        ask(self.kafka, write, create=True)


def ask(
    kafka: KafkaSettings, question: Callable[["ControlAdmin"], Awaitable[Answer]], create: bool = False
) -> Answer:
    import asyncio

    from stream_app.control.admin import open_control

    async def run() -> Answer:
        async with open_control(kafka, create) as admin:
            answer = await question(admin)
            if admin.log.gap:
                warn(admin.log.gap)
            return answer

    return asyncio.run(run())


def _say(line: str) -> None:
    print(harmless(line), file=sys.stderr)


with_rollout = option_group("rollout", with_kafka(Rollout))
