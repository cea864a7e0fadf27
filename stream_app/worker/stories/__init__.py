"""Stories on Kafka: the signatures that summarizing writes, the stage that reads them, and its state."""
