import json
import time

import pytest

from stream_app.errors import UserError
from stream_app.kafka.headers import ERROR_CODE, SOURCE_TOPIC, header_text
from stream_app.kafka.settings import KafkaSettings
from stream_app.stories.settings import StorySettings
from stream_app.worker.settings import WorkerSettings
from tests.fixtures.brokers import consume, produce, wait_for
from tests.fixtures.stories import BANK, LATER_TOLL, NEWS, TOLL, reprint
from tests.fixtures.workers import run_command


def send(kafka, documents, **record):
    produce(kafka, kafka.documents_topics[0], [json.dumps(each).encode() for each in documents], **record)


def events(kafka, at_least):
    return [json.loads(record.value) for record in consume(kafka, kafka.stories_topic, at_least)]


def lines(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_topics_of_stories_are_used_only_when_asked_for():
    kafka = KafkaSettings(stories_topic="desk")
    assert WorkerSettings(kafka).topics == kafka.topics
    added = set(WorkerSettings(kafka, stories=StorySettings()).topics) - set(kafka.topics)
    assert added == {"desk", "desk-signatures", "desk-changelog"}
    with pytest.raises(UserError, match="need --stories"):
        WorkerSettings(kafka, stories_by="lang")


def test_a_worker_and_its_digest_tell_what_the_file_commands_tell(embedded_kafka, start_worker):
    kafka, documents = embedded_kafka, [*NEWS, reprint(TOLL)]
    worker = start_worker(kafka, "--stories")
    produce(kafka, kafka.signatures_topic, [b"not a signature"], partition=0)
    # The file commands have no record timestamp, so this one must be later than every date.
    later = int(max(time.time(), 1.8e9) * 1000)
    send(kafka, documents, partition=0, headers=[("trace", b"7")], timestamp_ms=later)

    records = consume(kafka, kafka.stories_topic, len(documents))
    as_file = "\n".join(map(json.dumps, documents))
    expected = {each["id"]: each for each in lines(run_command(None, "stories", stdin=as_file))}
    assert {each["id"]: each for each in events(kafka, 0)} == expected
    assert expected["toll-copy"]["copy_of"] == "toll" and len(records) == len(documents)
    for record in records:
        assert record.key.decode() == json.loads(record.value)["story"]
        assert (header_text(record, "trace"), header_text(record, SOURCE_TOPIC)) == ("7", "muse.documents")
    (letter,) = consume(kafka, kafka.dead_letters_topic, 1)
    assert header_text(letter, ERROR_CODE) == "invalid_signature"

    wait_for(lambda: worker.metric("muse_stream_story_events_total") == len(documents))
    from_kafka = lines(run_command(kafka, "digest", "--format", "json"))
    from_file = lines(run_command(None, "digest", "-", "--format", "json", stdin=as_file))
    told = [
        {each["story"]: (each["summary"], each["documents"]) for each in x} for x in (from_kafka, from_file)
    ]
    assert told[0] == told[1] and from_kafka[0]["story"] == expected["toll"]["story"]
    assert worker.metric("muse_stream_stories") == len(from_kafka)
    assert worker.metric("muse_stream_documents_total") == len(documents)
    assert worker.stop() == 0


def test_clients_keep_their_own_stories_across_a_restart(embedded_kafka, start_worker):
    kafka, flags = embedded_kafka, ("--stories", "--stories-by", "meta.client")
    worker = start_worker(kafka, *flags)
    send(kafka, [each | {"meta": {"client": name}} for name in "abc" for each in (TOLL, BANK)], partition=0)
    before = {each["scope"]: each["story"] for each in events(kafka, 6) if each["id"] == "toll"}
    assert len(set(before.values())) == 3 and worker.stop() == 0

    start_worker(kafka, *flags)
    send(kafka, [LATER_TOLL | {"meta": {"client": name}} for name in "abc"])
    later = [each for each in events(kafka, 9) if each["id"] == "later"]
    assert {each["scope"]: each["story"] for each in later} == before
    assert [each["size"] for each in later] == [2, 2, 2]


def test_a_changelog_of_another_format_stops_the_worker_and_the_digest(embedded_kafka, start_worker):
    kafka = embedded_kafka
    produce(kafka, kafka.changelog_topic, [b"\x63later"], key=b"d1", partition=0)
    worker, done = start_worker(kafka, "--stories", ready=False), run_command(kafka, "digest")
    assert worker.process.wait(120) == done.returncode == 1
    for output in (worker.log, done.stderr):
        assert "muse.stories-changelog:0:0: the story changelog has format 99" in output
        assert "Traceback" not in output
