import asyncio

import pytest

from stream_app.worker.tasks import run_until_one_ends


async def test_a_cancellation_from_inside_is_a_failure_and_one_from_outside_is_not():
    async def wait_for_a_cancelled_request():
        request = asyncio.get_running_loop().create_future()
        request.cancel()
        await request

    with pytest.raises(RuntimeError, match="nothing asked it to stop"):
        await run_until_one_ends(wait_for_a_cancelled_request(), asyncio.Event().wait())

    running = asyncio.create_task(run_until_one_ends(asyncio.Event().wait()))
    await asyncio.sleep(0)
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
