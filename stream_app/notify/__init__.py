"""Posts the alerts on Kafka to a webhook."""
