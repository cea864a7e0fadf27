"""`muse-stream`, but its worker only parses each document and sends it on: the cost of Kafka alone."""

from stream_app.cli.app import main
from stream_app.worker import process, summarizing


class Echo(summarizing.Summarizer):
    def summarize(self, value, fallback_id):
        document = self._reader.parse(value, fallback_id)
        return {"id": document.id, "script": "Zyyy", "model": "floor"}, value


if __name__ == "__main__":
    process.Summarizer = Echo
    main()
