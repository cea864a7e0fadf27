"""Runs coroutines that belong together."""

import asyncio
from collections.abc import Coroutine


async def run_until_one_ends(*coroutines: Coroutine[None, None, object]) -> None:
    """When one returns or raises, cancel the others. Unlike a TaskGroup, raise the error itself."""
    tasks = [asyncio.create_task(coroutine) for coroutine in coroutines]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        try:
            done.pop().result()
        except asyncio.CancelledError as error:
            # Passed on as it is, it would look like an orderly stop, and the process would exit with code 0.
            raise RuntimeError("a task was cancelled, though nothing asked it to stop") from error
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
