"""Runs coroutines that belong together."""

import asyncio
from collections.abc import Coroutine


async def run_until_one_ends(*coroutines: Coroutine[None, None, object]) -> None:
    """When one returns or raises, cancel the others. Unlike a TaskGroup, raise the error itself."""
    tasks = [asyncio.create_task(coroutine) for coroutine in coroutines]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
