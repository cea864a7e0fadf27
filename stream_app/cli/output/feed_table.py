"""Shows how each polled feed is doing."""

from dataclasses import asdict

from stream_app.cli.output.listing import print_table, printed_json, utc_time
from stream_app.messages.dates import write_date
from stream_app.polling.state import FeedState

_TIMES = ("last_poll", "last_success", "next_poll", "retry_at")


def show_feeds(feeds: list[FeedState], as_json: bool) -> None:
    if printed_json(as_json, map(_fields, feeds)):
        return
    rows = [
        (
            each.feed,
            each.destination,
            f"{each.sent:,}",
            utc_time(int(1000 * each.last_success)) if each.last_success else "never",
            utc_time(int(1000 * each.next_poll)),
            f"{each.error} ({each.failures} in a row)" if each.error else "",
        )
        for each in feeds
    ]
    titles = ("Feed", "To", "Sent", "Last success (UTC)", "Next poll", "Failure")
    print_table(titles, rows, [] if rows else ["No feed has been polled."])


def _fields(feed: FeedState) -> dict[str, object]:
    fields = asdict(feed)
    return fields | {name: write_date(int(fields[name])) if fields[name] else None for name in _TIMES}
