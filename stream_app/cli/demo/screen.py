"""What the demo says."""

from collections.abc import Mapping

from rich.markdown import Markdown
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from stream_app.cli.output.summaries import Message, reading_console, show_summary
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.story import DigestStory
from stream_app.stories.brief import to_markdown

_NEXT_STEPS = {
    "muse-stream demo --serve": "this stream in a web console",
    "muse-stream summarize FILE": "your own documents, without Kafka",
    "muse-stream digest FILE": "a brief of them, each event told once",
    "muse-stream worker --embedded": "the service, on a broker like this one",
    "muse-stream worker --broker HOST:PORT": "the service, on your Kafka",
}


class Screen:
    def __init__(self) -> None:
        self._console = reading_console()

    def streaming(self, kafka: KafkaSettings) -> None:
        self._section(
            "1. News in, summaries out",
            f"An embedded Kafka broker is running at {kafka.broker}, with one worker. Fictional, "
            f"model-written stories go to {kafka.documents_topics[0]}, and these come back on "
            f"{kafka.summaries_topic}.",
        )

    def summary(self, message: Message) -> None:
        show_summary(self._console, message)

    def swapped(self, kafka: KafkaSettings, model: str) -> None:
        self._section(
            "2. A hot swap",
            f'With the stories still flowing, one message on {kafka.control_topic} activated "{model}", '
            "which takes the opening sentences. The worker switched with no restart.",
        )

    def comparison(self, before: Mapping[str, Message], after: Mapping[str, Message]) -> None:
        old_model, new_model = (next(iter(each.values()))["model"] for each in (before, after))
        changed = [story for story in before if before[story]["summary"] != after[story]["summary"]]
        self._section(
            "3. What changed",
            f"{len(changed)} of {len(before)} summaries changed. ■ is a sentence that the model chose.",
        )
        table = Table("story", "script", old_model, new_model, box=None)
        for story, old in before.items():
            table.add_row(story, old["script"], _chosen(old, "cyan"), _chosen(after[story], "magenta"))
        self._console.print(table, "")
        for story in changed[:1]:
            self._only_in(story, before[story], after[story], "cyan")
            self._only_in(story, after[story], before[story], "magenta")

    def developing(self, kafka: KafkaSettings, reports: list[tuple[Message, Message]]) -> None:
        """Each report comes with its story event."""
        self._section(
            "4. A story develops",
            f"Meanwhile {len(reports)} reports of a fire came in. For each, an event on "
            f"{kafka.stories_topic} names its story and says what is new.",
        )
        for report, event in reports:
            self._console.print(Text.assemble((report["title"], "bold cyan"), f" ({report['source']})"))
            lines = [Text(f"+ {sentence['text']}") for sentence in event["new"]]
            note = f"copy of {event['copy_of']}" if event["copy_of"] else f"{len(lines)} new"
            for line in (*lines, Text(f"{report['id']} · story {event['story']} · {note}", "dim")):
                self._console.print(Padding.indent(line, 2))
            self._console.print()

    def brief(self, top: list[DigestStory], documents: int, stories: int) -> None:
        self._section(
            "5. The brief",
            f"{documents} documents made {stories} stories. `digest` ranks them and tells each once, "
            "with its latest figures.",
        )
        self._console.print(Markdown(to_markdown(top, "News brief")), "")

    def closing(self, sent: int, summarized: int) -> None:
        self._section(
            "Done", f"{sent} documents sent and {summarized} summarized, across the swap. Try next:"
        )
        table = Table(box=None, show_header=False)
        for command, purpose in _NEXT_STEPS.items():
            table.add_row(Text(command, "bold"), purpose)
        self._console.print(table)

    def _section(self, title: str, text: str) -> None:
        self._console.rule(Text(title, "bold"), align="left", style="dim")
        self._console.print(text, end="\n\n")

    def _only_in(self, story: str, message: Message, other: Message, colour: str) -> None:
        if own := [each["text"] for each in message["sentences"] if each["index"] not in _indexes(other)]:
            self._console.print(f"In {story}, only {message['model']} chose:", style=colour)
            self._console.print(Padding.indent(Text(" ".join(own)), 2), "")


def _indexes(message: Message) -> set[int]:
    return {sentence["index"] for sentence in message["sentences"]}


def _chosen(message: Message, colour: str) -> Text:
    chosen = _indexes(message)
    return Text(
        " ".join("■" if index in chosen else "·" for index in range(message["sentence_count"])), colour
    )
