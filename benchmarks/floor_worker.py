"""`muse-stream`, but its worker only parses each document and sends it on: the cost of Kafka alone."""

from types import SimpleNamespace

from stream_app.cli.app import main
from stream_app.worker import summarizing


class Echo(summarizing.Summarizer):
    def run_batch(self, records, decode):
        for record in records:
            message = {"id": decode(record).id, "script": "Zyyy", "model": "floor"}
            yield record, (SimpleNamespace(message=message), record.value)


if __name__ == "__main__":
    summarizing.Summarizer = Echo
    main()
