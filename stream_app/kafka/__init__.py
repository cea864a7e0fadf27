"""Kafka clients, topics and dead letters."""
