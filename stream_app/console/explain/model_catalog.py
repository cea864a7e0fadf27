"""The models that a page can name: the published ones, and the built-in ones even with no broker."""

from statistics import mode

from stream_app.console.live.connection import Connection
from stream_app.control.admin import ControlAdmin
from stream_app.models.model_file import BUILT_IN, ModelFile, read_model_file


def built_in_files() -> dict[str, ModelFile]:
    return {file.id: file for file in map(read_model_file, BUILT_IN)}


async def running_model(admin: ControlAdmin) -> str:
    """The default that most workers run. With no worker, the one that a new worker would run."""
    if workers := await admin.workers():
        return mode(worker.model for worker in workers)
    return (await admin.state()).default or read_model_file("default").id


async def list_models(connection: Connection) -> dict[str, list[str] | str]:
    """The ids of the published models (newest first), of the built-in ones, and of the default."""
    published: list[str] = []
    default = read_model_file("default").id
    if connection.is_up:
        async with connection.control() as admin:
            state, default = await admin.state(), await running_model(admin)
        published = sorted(state.published, key=state.published.__getitem__, reverse=True)
    built_in = [model for model in built_in_files() if model not in published]
    return {"published": published, "built_in": built_in, "default": default}


async def find_model(connection: Connection, model: str) -> ModelFile:
    if file := built_in_files().get(model):
        return file
    async with connection.control() as admin:
        return await admin.model_file(model)
