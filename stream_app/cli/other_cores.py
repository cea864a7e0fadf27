"""Shortens the first start: a process on each core compiles the kernels that the command will need next."""

import atexit
import subprocess
import sys

from stream_app.jit.cold_start import WhenMissing, when_missing

# There are only so many large kernels, and each process needs memory.
_MOST_PROCESSES = 4

# Set from --summary-only, so that nothing is compiled that the command does not need.
summary_only = False


def start() -> None:
    from stream_app.cli.parallel import default_processes

    cores, quiet = default_processes(), subprocess.DEVNULL
    # The command itself mostly waits for them, so it needs no core of its own.
    for _ in range(min(cores, _MOST_PROCESSES) if cores > 1 else 0):
        # -P: a folder named like a package, where the user happens to be, must not be imported.
        other = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *["--summary-only"] * summary_only],
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
        )
        atexit.register(other.terminate)


if __name__ == "__main__":
    from stream_app.models.model_file import load_model
    from stream_app.pipeline import warm_up

    with when_missing(WhenMissing.SHARE):
        warm_up(load_model("default"), "--summary-only" in sys.argv)
