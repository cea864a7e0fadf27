import json
import pickle
import shutil
import ssl
import subprocess
import uuid
from datetime import UTC, date, datetime
from decimal import Decimal

import fastavro
import pytest
from confluent_kafka.schema_registry import Schema, SchemaReference
from confluent_kafka.schema_registry.confluent.type import decimal_pb2
from confluent_kafka.schema_registry.json_schema import JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufSerializer
from google.protobuf import (
    descriptor_pb2,
    descriptor_pool,
    message_factory,
    text_format,
    timestamp_pb2,
    wrappers_pb2,
)
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stream_app.errors import DocumentError, UserError
from stream_app.kafka.registry import client
from stream_app.kafka.registry.errors import RegistryUnavailable
from stream_app.kafka.registry.settings import RegistrySettings
from stream_app.messages.codecs import exact_json
from stream_app.messages.codecs.framing import header
from stream_app.messages.reader import DocumentReader
from tests.fixtures.registry import open_registry, record
from tests.fixtures.requirements import ROOT, require

TEXT = "The ferry left Port Eldon. 渡轮已经出发。"
ARTICLE = record("Article", text="string")
NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
DESK_PROTO = """name: "desk.proto" package: "news" syntax: "proto3"
enum_type { name: "Desk" value { name: "NONE" number: 0 } value { name: "PORTS" number: 1 } }"""
ARTICLE_PROTO = """name: "article.proto" package: "news" syntax: "proto3"
dependency: ["desk.proto", "google/protobuf/timestamp.proto", "google/protobuf/wrappers.proto", "%s"]
message_type { name: "Flash" field { name: "title" number: 1 type: TYPE_STRING } }
message_type { name: "Wire" nested_type { name: "Article"
  nested_type { name: "CountsEntry" options { map_entry: true }
    field { name: "key" number: 1 type: TYPE_STRING } field { name: "value" number: 2 type: TYPE_INT64 } }
  field { name: "id" number: 1 type: TYPE_INT64 }
  field { name: "body_parts" number: 2 type: TYPE_STRING label: LABEL_REPEATED }
  field { name: "sent" number: 3 type_name: ".google.protobuf.Timestamp" }
  field { name: "desks" number: 4 type_name: ".news.Desk" label: LABEL_REPEATED }
  field { name: "views" number: 5 type_name: ".google.protobuf.Int64Value" }
  field { name: "counts" number: 6 type_name: "CountsEntry" label: LABEL_REPEATED }
  field { name: "price" number: 7 type_name: ".confluent.type.Decimal" }
} }"""


def connect(registry, **login):
    return client.SchemaRegistry(RegistrySettings(registry.url, **login))


def read(registry, value, **fields):
    reader = DocumentReader(fields)
    reader.use_registry(connect(registry))
    return reader.parse(value, "key")


def refusal(registry, value):
    with pytest.raises(DocumentError) as caught:
        read(registry, value)
    return caught.value.code, caught.value.message


def protobuf(registry, name, **fields):
    pool = descriptor_pool.DescriptorPool()
    for module in (timestamp_pb2, wrappers_pb2, decimal_pb2):
        pool.AddSerializedFile(module.DESCRIPTOR.serialized_pb)
    for text in (DESK_PROTO, ARTICLE_PROTO % decimal_pb2.DESCRIPTOR.name):
        pool.Add(text_format.Parse(text, descriptor_pb2.FileDescriptorProto()))
    message_type = message_factory.GetMessageClass(pool.FindMessageTypeByName(name))
    return registry.serialize(ProtobufSerializer(message_type, registry.client()), message_type(**fields))


def test_avro_with_logical_types(registry):
    price = {"type": "bytes", "logicalType": "decimal", "precision": 30, "scale": 2}
    schema = record(
        "Article",
        uuid={"type": "string", "logicalType": "uuid"},
        story=record("Story", paragraphs={"type": "array", "items": "string"}),
        title=["null", "string"],
        published={"type": "long", "logicalType": "timestamp-micros"},
        meta=record("Meta", day={"type": "int", "logicalType": "date"}, price=price, score="double"),
    )
    meta = {"day": date(2026, 3, 2), "price": Decimal("12345678901234567890.10"), "score": float("nan")}
    fields = {"uuid": (name := uuid.uuid4()), "story": {"paragraphs": [TEXT, "It rained."]}, "title": None}
    value = registry.avro(schema, fields | {"published": NOON, "meta": meta})
    document = read(registry, value, text="story.paragraphs", id="uuid")
    assert (document.id, document.title, document.text) == (str(name), None, f"{TEXT}\n\nIt rained.")
    assert document.published == "2026-03-02T12:00:00+00:00"
    assert (
        exact_json.dumps(document.meta)
        == b'{"day":"2026-03-02","price":12345678901234567890.10,"score":null}'
    )


def test_versions_of_a_schema_and_plain_json_share_a_topic(registry):
    old = registry.avro(record("Article", body="string"), {"body": TEXT})
    new = registry.avro(record("Article", words="int", content="string"), {"words": 6, "content": TEXT})
    reader = DocumentReader({"text": ["body", "content"]})
    reader.use_registry(connect(registry))
    registry.requests.clear()
    assert {
        reader.parse(each, 1).text for each in (old, new, b'{"body": "%s"}' % TEXT.encode(), old, new)
    } == {TEXT}
    assert len(registry.requests) == 2


@pytest.mark.parametrize(
    "root", [["news.Flash", "news.Story"], record("Wrapped", a="news.Flash", b="news.Story")]
)
def test_avro_references_that_share_one(registry, root):
    def refer(name, schema, *needs):
        registry.client().register_schema(name, Schema(json.dumps(schema), "AVRO", list(needs)))
        return SchemaReference(f"news.{name}", name, 1)

    body = refer("Body", record("news.Body", words="string"))
    flash = refer("Flash", record("news.Flash", short="news.Body"), body)
    story = refer("Story", record("news.Story", long="news.Body"), body)
    long = {"long": {"words": TEXT}}
    value = long if isinstance(root, list) else {"a": {"short": {"words": "-"}}, "b": long}
    value = registry.avro(Schema(json.dumps(root), "AVRO", [flash, story]), value)
    assert read(registry, value, text=["long.words", "b.long.words"]).text == TEXT


def test_a_bare_string_is_the_text(registry):
    assert read(registry, registry.avro("string", TEXT)).text == TEXT
    assert refusal(registry, registry.avro("long", 5))[0] == "invalid_document"


def test_protobuf_with_imports_and_a_nested_message(registry):
    fields = {"id": 2**60, "body_parts": [TEXT], "sent": NOON, "desks": [1, 7], "views": {"value": 0}}
    price = {"value": (-1250).to_bytes(2, signed=True), "scale": 2}
    value = protobuf(registry, "news.Wire.Article", **fields, counts={"b": 2, "a": 1}, price=price)
    assert connect(registry).decode(value) == fields | {
        "sent": "2026-03-02T12:00:00Z",
        "desks": ["PORTS", 7],
        "views": 0,
        "counts": {"a": 1, "b": 2},
        "price": -12.5,
    }
    assert read(registry, protobuf(registry, "news.Flash", title=TEXT)).text == TEXT
    registry.serializes = False
    code, cause = refusal(registry, value)
    assert code == "unknown_schema" and "format=serialized" in cause


def test_json_schema(registry):
    serializer = JSONSerializer('{"title": "Article", "type": "object"}', registry.client())
    value = registry.serialize(serializer, {"body": TEXT, "meta": 2**63})
    document = read(registry, value, text="body")
    assert (document.text, document.meta) == (TEXT, 2**63)
    assert refusal(registry, value[:-1])[0] == "invalid_payload"


def test_a_bad_payload_says_so_and_does_not_quote_it(registry):
    for value in (registry.avro(ARTICLE, {"text": TEXT}), protobuf(registry, "news.Flash", title=TEXT)):
        for bad in (value[:-1], value + b"\1", value[:5], value[:-1] + b"\xff"):
            code, cause = refusal(registry, bad)
            assert code == "invalid_payload" and "for schema" in cause and "ferry" not in cause


def test_avro_that_nests_without_end_is_refused(registry):
    start = registry.avro(record("Node", next=["null", "Node"]), {"next": None})[:5]
    assert refusal(registry, start + b"\2" * 100 + b"\0")[0] == "too_large"
    assert refusal(registry, start + b"\2" * 500_000 + b"\0")[0] == "invalid_payload"


def test_any_payload_gives_fields_or_a_document_error(registry):
    values = registry.avro(ARTICLE, {"text": TEXT}), protobuf(registry, "news.Flash", title=TEXT)
    codec = connect(registry)

    @given(st.sampled_from(values), st.binary(max_size=30))
    @settings(suppress_health_check=[HealthCheck.too_slow])
    def check(value, payload):
        try:
            assert isinstance(codec.decode(value[:5] + payload), dict)
        except DocumentError as error:
            assert error.code == "invalid_payload"

    check()


def test_an_unknown_id_is_asked_for_again_later(registry, monkeypatch):
    monkeypatch.setattr(client, "ASK_AGAIN_SECONDS", 600)
    codec = connect(registry)
    with pytest.raises(DocumentError, match="no schema 1") as caught:
        codec.decode(header(1))
    assert caught.value.code == "unknown_schema"
    value = registry.avro(ARTICLE, {"text": TEXT})
    assert codec.missing_schema(value) is None
    monkeypatch.setattr(client, "ASK_AGAIN_SECONDS", 0)
    codec.load(codec.missing_schema(value))
    assert codec.decode(value) == {"text": TEXT}


@pytest.mark.parametrize("status", [200, 401, 403, 404, 429, 500])
def test_a_failing_registry_is_no_fault_of_the_record(registry, status):
    value = registry.avro(ARTICLE, {"text": TEXT})
    registry.failure = status
    with pytest.raises(RegistryUnavailable, match=registry.url):
        read(registry, value)


def test_without_the_flag_the_error_names_it(registry):
    for text in ("Short.", TEXT * 9):
        with pytest.raises(DocumentError, match=r"schema id 1.*--schema-registry"):
            DocumentReader().parse(registry.avro(ARTICLE, {"text": text}), 1)


def test_a_login_or_a_token_that_is_renewed(registry, tmp_path):
    value = registry.avro(ARTICLE, {"text": TEXT})
    registry.require_login("desk", "tide:table")
    with pytest.raises(RegistryUnavailable, match="check the login") as caught:
        connect(registry, username="desk", password="secret").decode(value)
    assert "secret" not in str(caught.value)
    assert pickle.loads(pickle.dumps(connect(registry, username="desk", password="tide:table"))).decode(value)
    (token := tmp_path / "token").write_text("old\n")
    codec, registry.authorization = connect(registry, token_file=token), "Bearer new"
    with pytest.raises(RegistryUnavailable):
        codec.decode(value)
    token.write_text("new\n")
    assert codec.decode(value) == {"text": TEXT}


@pytest.mark.usefixtures("registry")
def test_mutual_tls(tmp_path):
    require(shutil.which("openssl"), "making a certificate needs openssl")
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    new = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=registry -passout pass:tide"
    )
    command = [*new.split(), "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=cert)
    tls.load_cert_chain(cert, key, "tide")
    tls.verify_mode = ssl.CERT_REQUIRED
    own = {"cert_file": cert, "key_file": key, "key_password": "tide"}
    with open_registry(tls) as registry:
        value = header(registry.add("texts", {"schema": '"string"'})) + b"\x04Hi"
        assert connect(registry, ca_file=cert, **own).decode(value) == {"text": "Hi"}
        for partial in (own, {"ca_file": cert}):
            with pytest.raises(RegistryUnavailable):
                connect(registry, **partial).decode(value)
        with pytest.raises(UserError, match="key password"):
            connect(registry, cert_file=cert, key_file=key)


@pytest.mark.parametrize("url", ["registry:8081", "http://", "http://a:b", "https://me:secret@registry"])
def test_a_bad_url_is_refused_and_not_repeated(url):
    with pytest.raises(UserError, match="--schema-registry") as caught:
        RegistrySettings(url)
    assert "secret" not in str(caught.value)


def test_the_summarys_schema_is_registered_only_if_the_subject_lacks_it(registry):
    schema = (ROOT / "schemas/summary.avsc").read_text()
    fastavro.parse_schema(json.loads(schema))
    first = connect(registry).register("summaries-value", schema)
    registry.accepts = False
    assert connect(registry).register("summaries-value", schema) == first
    with pytest.raises(UserError, match=r"refuses .* other-value.*incompatible") as caught:
        connect(registry).register("other-value", schema)
    assert not isinstance(caught.value, RegistryUnavailable)
