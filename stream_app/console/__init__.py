"""The web console: one more Kafka client, with pages to watch, explain, roll out and mark."""
