"""The flags of a command that takes its watchlist from files."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from stream_app.cli.options.documents import flag
from stream_app.cli.options.groups import option_group
from stream_app.cli.output.terminal import warn
from stream_app.errors import UserError

if TYPE_CHECKING:
    from stream_app.focus.entries import Entry, Term
    from stream_app.focus.watchlist import Watchlist

WATCHLIST = "Watchlist"

Focus = Annotated[bool, flag("focus", "Entries also put their sentences first in the summary.", WATCHLIST)]
WatchlistEncoding = Annotated[
    str | None,
    flag("watchlist-encoding", "The watchlist's encoding, if not UTF-8.", WATCHLIST, metavar="NAME"),
]
Watch = Annotated[
    list[str] | None, flag("watch", "Only the hits of this list or entry. Repeatable.", metavar="NAME")
]


def read_watchlist(paths: list[Path], encoding: str | None, focus: bool = False) -> "list[Entry | Term]":
    from stream_app.sources.watchlist_file import read_entries

    try:
        return [each for path in paths for each in read_entries(path, encoding, warn, focus)]
    except UserError as error:
        # Beside documents, --encoding is about them.
        raise UserError(str(error).replace(" --encoding", " --watchlist-encoding")) from None


def build_watchlist(
    watchlist: Annotated[
        list[Path] | None,
        flag(
            "watchlist", "A CSV table of entries, or one term a line. Repeatable.", WATCHLIST, metavar="FILE"
        ),
    ] = None,
    watchlist_encoding: WatchlistEncoding = None,
    focus: Focus = False,
) -> "Watchlist | None":
    if not watchlist:
        if focus:
            raise UserError("--focus needs --watchlist")
        return None
    from stream_app.focus.watchlist import Watchlist

    return Watchlist(read_watchlist(watchlist, watchlist_encoding, focus))


with_watchlist = option_group("watchlist", build_watchlist)
