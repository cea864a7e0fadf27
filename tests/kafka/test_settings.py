import pytest

from stream_app.errors import UserError
from stream_app.kafka.settings import KafkaSettings, Security


def test_topics_follow_the_prefix_unless_named():
    kafka = KafkaSettings(prefix="p", documents_topics=("a", "b", "a"), status_topic="s")
    assert kafka.topics == ("a", "b", "p.summaries", "p.dead-letters", "p.control", "s")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"broker": "kafka://host:9092"}, "HOST:PORT"),
        ({"broker": "host:99999"}, "HOST:PORT"),
        ({"broker": ""}, "HOST:PORT"),
        ({"prefix": "two words"}, "cannot name a topic"),
        ({"documents_topics": ("muse.summaries",)}, "two roles"),
    ],
)
def test_a_mistake_is_named(settings, cause):
    with pytest.raises(UserError, match=cause):
        KafkaSettings(**settings)


def test_half_a_login_is_refused():
    with pytest.raises(UserError, match="SASL needs"):
        Security(sasl_mechanism="PLAIN", sasl_username="worker")


def test_secrets_are_not_shown():
    security = Security(
        sasl_mechanism="PLAIN", sasl_username="u", sasl_password="hush", tls_key_password="hush"
    )
    assert "hush" not in repr(KafkaSettings(security=security))
