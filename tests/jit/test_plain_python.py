import json
import os
import subprocess
import sys
from pathlib import Path

from tests.golden.outputs import built_in_models, outputs

SCRIPT = """
import json, sys
from tests.golden.outputs import outputs
print(json.dumps({name: outputs(name) for name in sys.argv[1:]}))
"""


def test_with_the_compiler_off_every_model_gives_the_same_output_and_no_warning():
    # The parser is a download, and has no kernels of its own.
    names = [name for name in built_in_models() if name != "uam-parser"]
    process = subprocess.run(
        [sys.executable, "-W", "error", "-c", SCRIPT, *names],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert (process.returncode, process.stderr) == (0, "")
    assert json.loads(process.stdout) == {name: outputs(name) for name in names}
