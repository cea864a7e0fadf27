import pytest

from tests.soak.run import soak


@pytest.mark.slow
def test_one_round_of_faults_loses_and_repeats_nothing(tmp_path):
    result = soak(tmp_path, documents=9000, exactly_once=True, seed=0)
    assert result["problems"] == [], (tmp_path / "worker.log").read_text()[-6000:]
