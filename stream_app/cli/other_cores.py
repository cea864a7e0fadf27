"""Shortens the first start: a process on each core compiles the default model's kernels.

They finish even if the command ends first, as `summarize` does when it has only a page or two to read.
"""

import fcntl
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from stream_app.jit.cold_start import WhenMissing, when_missing

# There are only so many large kernels, and each process needs memory.
_MOST_PROCESSES = 4

# Set from --summary-only, so that nothing is compiled that the command does not need.
summary_only = False


def start() -> None:
    from stream_app.cli.parallel import default_processes

    quiet = subprocess.DEVNULL
    # The command itself mostly waits for them, so it needs no core of its own.
    for number in range(min(default_processes(), _MOST_PROCESSES)):
        # -P: a folder named like a package, where the user happens to be, must not be imported.
        command = [sys.executable, "-P", "-m", __name__, str(number), *["--summary-only"] * summary_only]
        subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)


def wait(cache: Path) -> None:
    """Until no process is compiling into this folder."""
    for file in cache.glob("core-*.lock"):
        with file.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)


def _compile(number: str) -> None:
    from stream_app.jit.cache import cache_folder
    from stream_app.models.model_file import load_model
    from stream_app.pipeline import warm_up

    if cache := cache_folder():
        cache.mkdir(parents=True, exist_ok=True)
        # An earlier command's process may still have this core.
        with suppress(BlockingIOError), (cache / f"core-{number}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            with when_missing(WhenMissing.SHARE):
                warm_up(load_model("default"), "--summary-only" in sys.argv)


if __name__ == "__main__":
    _compile(sys.argv[1])
