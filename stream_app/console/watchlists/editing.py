"""Adds, changes or removes one entry, by writing its list to the control log again."""

from stream_app.console.errors import Outdated
from stream_app.control.admin import Change, ControlAdmin
from stream_app.errors import UserError
from stream_app.focus.entries import Entry, Term


async def replace_entry(
    admin: ControlAdmin, before: Entry | Term | None, after: Entry | Term | None
) -> Change:
    """The rest of each list is as the log has it now, so edits of different entries never undo each other."""
    if (subject := after or before) is None:
        raise UserError("name the entry to add, change or remove")
    names = {each.list for each in (before, after) if each}
    entries = [each for each in await admin.entries() if each.list in names]
    if before and before not in entries:
        raise Outdated(f"someone has changed or removed {before.name!r} meanwhile, so nothing was done")
    keeps_name = before and after and _is_namesake(before, after)
    if after and not keeps_name and any(_is_namesake(each, after) for each in entries):
        raise UserError(f"the list {after.list!r} already has an entry named {after.name!r}")
    place = entries.index(before) if before else len(entries)
    entries[place : place + 1] = [after] if after else []
    note = f"{'Changed' if before and after else 'Added' if after else 'Removed'} {subject.name}"
    # An entry that moves joins its new list before it leaves the old one, so no hit is missed.
    if entries:
        change = await admin.set_watchlist(entries, note)
    if emptied := names - {each.list for each in entries}:
        change = await admin.clear_watchlist(list(emptied), note)
    return change


def _is_namesake(one: Entry | Term, other: Entry | Term) -> bool:
    return (one.name, one.list) == (other.name, other.list)
