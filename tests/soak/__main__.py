import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

from tests.soak.run import soak

MODES = {"at-least-once": [False], "exactly-once": [True], "both": [False, True]}

parser = argparse.ArgumentParser(
    prog="python -m tests.soak", description="Prints one JSON line for each run."
)
parser.add_argument("--documents", type=int, default=1_000_000)
parser.add_argument("--mode", choices=MODES, default="both")
parser.add_argument("--seed", type=int, default=0)
arguments = parser.parse_args()

for exactly_once in MODES[arguments.mode]:
    folder = Path(tempfile.mkdtemp(prefix="muse-stream-soak-"))
    print(f"Logs and data are in {folder}, which is removed if the run passes.", file=sys.stderr)
    result = soak(folder, arguments.documents, exactly_once, arguments.seed)
    print(json.dumps(result), flush=True)
    if result["problems"]:
        sys.exit(1)
    shutil.rmtree(folder)
