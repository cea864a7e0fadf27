"""Avro, Protobuf and JSON Schema records, with their schemas from a Schema Registry."""
