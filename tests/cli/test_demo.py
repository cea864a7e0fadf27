import re

from stream_app.cli.demo.stories import load_stories
from tests.fixtures.workers import run_command

SCRIPTS = {"Latn", "Hebr", "Arab", "Cyrl", "Hani", "Jpan", "Thai", "Deva", "Kore", "Grek"}


def test_the_demo_streams_every_script_swaps_the_model_and_loses_nothing():
    done = run_command(None, "demo")
    assert done.returncode == 0, done.stderr
    assert set(re.findall(r" · (\w{4}) · .* · default@", done.stdout)) == SCRIPTS
    assert int(re.search(r"(\d+) of \d+ summaries changed", done.stdout)[1]) > 0
    sent, summarized = re.search(r"(\d+) documents sent and (\d+) summarized", done.stdout).groups()
    assert int(sent) == int(summarized) >= 2 * len(load_stories())
    developing, brief = (
        " ".join(done.stdout.split()).partition("4. A story develops")[2].split("5. The brief")
    )
    assert len(set(re.findall(r"story (\w{16})", developing))) == 1
    assert developing.count("copy of fire-first") == 2
    assert f"made {len(load_stories()) + 1} stories" in brief
    assert "injured 9 workers" in brief and "14 workers" not in brief
    assert [line for line in done.stderr.splitlines() if "ompiling" not in line] == []
