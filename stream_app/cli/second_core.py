"""Shortens the first start: another process compiles the last stages while the command compiles the first."""

import atexit
import subprocess
import sys

from stream_app.jit.cold_start import leave_uncompiled

# Set from --summary-only, so that the other process compiles nothing that the command does not need.
summary_only = False


def start() -> None:
    from stream_app.cli.parallel import default_processes

    if default_processes() > 1:
        quiet = subprocess.DEVNULL
        # -P: a folder named like a package, where the user happens to be, must not be imported.
        other = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *["--summary-only"] * summary_only],
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
        )
        atexit.register(other.terminate)


def compile_last_stages() -> None:
    """The text kernels run as plain Python here, which is quick enough for one short document."""
    leave_uncompiled("stream_app.text")
    from stream_app.models.model_file import load_model
    from stream_app.pipeline import warm_up

    warm_up(load_model("lead"), "--summary-only" in sys.argv)


if __name__ == "__main__":
    compile_last_stages()
