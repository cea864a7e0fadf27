"""`muse-stream send`"""

from typing import Annotated

import typer

from stream_app.cli.options.documents import Reader, flag, with_reader
from stream_app.cli.options.files import Encoding, Paths, read_records
from stream_app.cli.options.kafka import with_kafka
from stream_app.cli.output.terminal import counted, warn
from stream_app.errors import UserError
from stream_app.kafka.settings import KafkaSettings

commands = typer.Typer()


@commands.command()
@with_kafka
@with_reader
def send(
    kafka: KafkaSettings,
    reader: Reader,
    files: Paths = None,
    rate: Annotated[float | None, flag("rate", "At most this many documents a second.", metavar="N")] = None,
    encoding: Encoding = None,
) -> None:
    """Put documents on the input topic."""
    import asyncio

    from stream_app.kafka.sending import Sender, open_sender

    if rate is not None and not rate > 0:
        raise UserError("--rate must be above 0")
    records = read_records(files, reader, encoding)

    async def send_all() -> Sender:
        async with open_sender(kafka, reader, warn, rate) as sender:
            await sender.send_all(records)
        return sender

    sender = asyncio.run(send_all())
    refused = f"; {sender.refused:,} not sent" if sender.refused else ""
    typer.echo(f"Sent {counted(sender.sent, 'document')} to {sender.topic}{refused}.", err=True)
    raise typer.Exit(1 if sender.refused else 0)
