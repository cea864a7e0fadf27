"""Replays the Dockerfile's steps in a folder, for machines with no Docker engine."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from stream_app.cli.demo.stories import load_developing_story, load_stories
from stream_app.control.admin import open_control
from stream_app.focus.entries import Entry
from stream_app.messages.document import Document
from stream_app.messages.summary import encode
from stream_app.models.model_file import BUILT_IN, load_model
from stream_app.pipeline import Pipeline
from tests.fixtures.backlog import numbered
from tests.fixtures.brokers import consume, produce
from tests.fixtures.console import ConsoleProcess
from tests.fixtures.control import as_value
from tests.fixtures.deploy import DEPLOY
from tests.fixtures.requirements import ROOT
from tests.fixtures.workers import WorkerProcess, kafka_flags


def instructions(kind, home):
    text = (DEPLOY / "Dockerfile").read_text().replace("\\\n", "").replace("/opt/muse-stream", str(home))
    return [line.split(maxsplit=1)[1] for line in text.splitlines() if line.startswith(f"{kind} ")]


def copy_context(target):
    for line in (DEPLOY / "Dockerfile.dockerignore").read_text().splitlines():
        source, copy = ROOT / line[1:], target / line[1:]
        if line.startswith("!") and source.is_dir():
            shutil.copytree(source, copy, ignore=shutil.ignore_patterns("__pycache__"))
        elif line.startswith("!") and source.is_file():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, copy)


def build(home, source):
    """Returns the image's environment."""
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    pairs = (pair.replace("$PATH", path).split("=", 1) for pair in instructions("ENV", home)[0].split())
    environment = {**os.environ, **dict(pairs), "MUSE_STREAM_HTTP_HOST": "127.0.0.1"}
    copy_context(source)
    for command in instructions("RUN", home):
        subprocess.run(command, shell=True, cwd=source, env=environment, check=True)
    shutil.rmtree(source)
    # An image's layers keep whole seconds only.
    for file in home.rglob("*.py"):
        os.utime(file, (int(file.stat().st_mtime),) * 2)
    return environment


async def change(kafka, method, argument):
    async with open_control(kafka) as admin:
        await admin.wait(await getattr(admin, method)(argument), timeout=300)


@pytest.mark.slow
def test_the_image_compiles_nothing_and_summarizes_as_any_other_install(embedded_kafka, tmp_path):
    home = tmp_path / "image"
    environment = build(home, tmp_path / "source")
    kernels = sorted((home / "kernels").rglob("*"))
    entry = json.loads(instructions("ENTRYPOINT", home)[0])
    worker = WorkerProcess(
        embedded_kafka, "--stories", "--alerts", log_file=tmp_path / "log", env=environment, command=entry
    )
    healthcheck = instructions("HEALTHCHECK", home)[0].partition("CMD ")[2]
    environment["MUSE_STREAM_HTTP_PORT"] = str(worker.port)
    try:
        worker.wait_ready()
        assert subprocess.run(healthcheck, shell=True, env=environment).returncode == 0
        for name in (name for name in BUILT_IN if not name.endswith("-parser")):
            asyncio.run(change(embedded_kafka, "activate", name))
            for story in load_stories():
                expected = encode(Pipeline(load_model(name)).run(Document.checked(story)).message)
                assert worker.http("/v1/summarize", as_value(story)) == (200, expected)
        asyncio.run(change(embedded_kafka, "set_watchlist", ["Ada Quill"]))
        assert b'"watchlist":["Ada Quill"]' in worker.http("/v1/summarize", b'{"text": "Ada Quill left."}')[1]
        asyncio.run(change(embedded_kafka, "set_watchlist", [Entry("ferry")]))
        reports = [*load_developing_story(), *load_stories(), json.loads(numbered("pier"))]
        produce(embedded_kafka, embedded_kafka.documents_topics[0], map(as_value, reports))
        consume(embedded_kafka, embedded_kafka.stories_topic, len(reports))
        consume(embedded_kafka, embedded_kafka.alerts_topic, 1)
        arguments, any_port = ("console", *kafka_flags(embedded_kafka)), {"MUSE_STREAM_HTTP_PORT": "0"}
        with ConsoleProcess(tmp_path, *arguments, env=environment | any_port, command=entry) as console:
            assert console.http("static/main.js")[0] == 200
            console.wait_for_item("pier")
    finally:
        worker.kill()
    assert kernels and sorted((home / "kernels").rglob("*")) == kernels
    assert subprocess.run(healthcheck, shell=True, env=environment, capture_output=True).returncode != 0
