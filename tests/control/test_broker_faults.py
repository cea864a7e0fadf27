"""A control plane on a broker of its own, which denies rights and goes away."""

import asyncio

import pytest
from confluent_kafka import admin as kafka_admin

from stream_app.control.admin import open_control
from stream_app.control.topic_check import check_topic
from stream_app.kafka.clients import BrokerUnreachable, open_admin
from tests.fixtures.brokers import ApacheKafka, new_topics
from tests.fixtures.control import caught_up, model_file, publication, running_plane, until, write_control

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    authorizer = "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer"
    with ApacheKafka(
        tmp_path_factory.mktemp("kafka"), authorizer, "allow.everyone.if.no.acl.found=true"
    ) as own:
        yield own


@pytest.fixture
def kafka(server):
    return new_topics(server.address)


def allow_only(kafka, topic, *operations):
    client = kafka_admin.AdminClient({"bootstrap.servers": kafka.broker})
    acls = [
        kafka_admin.AclBinding(kafka_admin.ResourceType.TOPIC, topic, "LITERAL", "User:*", "*", each, "ALLOW")
        for each in operations
    ]
    for done in client.create_acls(acls).values():
        done.result()


async def test_a_worker_that_may_neither_describe_configs_nor_report_still_swaps(kafka, caplog):
    caplog.set_level("INFO", "stream_app")
    allow_only(kafka, kafka.status_topic, "DESCRIBE")
    allow_only(kafka, kafka.control_topic, "READ", "WRITE")
    async with asyncio.timeout(120), open_admin(kafka) as admin:
        while "was not checked: TopicAuthorizationFailedError" not in caplog.text:
            await check_topic(admin, kafka.control_topic)
    async with running_plane(kafka) as plane:
        await caught_up(plane, await write_control(kafka, publication("a")))
        await until(lambda: "Cannot report" in caplog.text)
        assert (plane.routing.default.name, plane.status().warnings) == ("a", [])


async def test_a_worker_follows_and_reports_again_after_the_broker_restarts(server, kafka):
    await write_control(kafka, publication("a"), publication("b"))
    async with running_plane(kafka) as plane, open_control(kafka) as admin:
        server.stop()
        with pytest.raises(BrokerUnreachable):
            await admin.state()
        await asyncio.to_thread(server.start)
        assert plane.routing.default.name == "b"
        async with asyncio.timeout(120):
            while not await admin.workers():
                await asyncio.sleep(0.1)
        assert await admin.wait(await admin.rollback(), timeout=120) == ["w1"]
        assert plane.status().model == model_file("a").id
