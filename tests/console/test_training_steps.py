import shlex
from pathlib import Path

import pytest

from stream_app.console.marking.documents import WordLimits
from stream_app.console.rollout.commands import training_steps
from stream_app.console.settings import ConsoleSettings
from stream_app.kafka.settings import KafkaSettings, OAuth, Security
from stream_app.models.model_file import read_model_file


def steps(kafka, running, file):
    return training_steps(ConsoleSettings(kafka, Path("marks"), WordLimits(1, 2), ()), running, file)


@pytest.mark.parametrize(("name", "method"), [("default", "coverage"), ("lead", "muse"), ("uam", "uam")])
def test_training_starts_from_the_running_model_with_its_own_method(name, method):
    fetch, train = steps(KafkaSettings(), "it's $new@1", read_model_file(name))[0].commands
    assert shlex.split(fetch)[3] == "it's $new@1"
    assert f"--method {method} --start running.json" in train


def test_the_commands_have_the_console_s_topics_and_login_but_no_secret():
    security = Security(
        tls=True, sasl_mechanism="PLAIN", sasl_username="the desk", sasl_password="tide-table"
    )
    secret, publish = steps(KafkaSettings(control_topic="models", security=security), "own@1", None)
    assert "MUSE_STREAM_SASL_PASSWORD" in secret.text and "tide-table" not in secret.text
    assert publish.commands == [
        "muse-stream model publish FILE --broker localhost:9092 --control-topic models"
        " --tls --sasl-mechanism PLAIN --sasl-username 'the desk'"
    ]


def test_an_oauth_login_is_passed_on_too():
    oauth = OAuth(None, "https://id.example/token", "desk", "tide-table", extensions=(("a", "1"), ("b", "2")))
    kafka = KafkaSettings(security=Security(sasl_mechanism="OAUTHBEARER", oauth=oauth))
    secret, publish = steps(kafka, "own@1", None)
    assert "MUSE_STREAM_OAUTH_CLIENT_SECRET" in secret.text
    assert publish.commands[0].endswith(
        "OAUTHBEARER --oauth-token-url https://id.example/token"
        " --oauth-client-id desk --oauth-extension a=1,b=2"
    )
