"""The stream's own time, and which stories it has left behind."""

from array import array

from stream_app.stories.state.records import Progress
from stream_app.stories.state.store import Story

# The clock is the median of this many times, so that a few wrong dates cannot expire every story.
_RECENT = 9


def advance(progress: Progress, time: float | None, is_sample: bool) -> Progress:
    recent, clock = array("d", progress.recent_times), progress.clock
    if time is not None:
        recent = recent[1 - _RECENT :] + array("d", [time])
        if len(recent) == _RECENT:
            median = sorted(recent)[_RECENT // 2]
            clock = median if clock is None else max(clock, median)
    first_clock = clock if progress.first_clock is None else progress.first_clock
    return Progress(progress.sequence + 1, progress.samples + is_sample, clock, first_clock, recent.tobytes())


def latest_time(progress: Progress) -> float | None:
    return array("d", progress.recent_times)[-1] if progress.recent_times else None


def has_expired(story: Story, now: Progress, window: float) -> bool:
    """Whether the window has passed both since the story's latest date and since its latest arrival."""
    if now.clock is None or now.first_clock is None:
        return False
    then = story.documents[-1].progress
    if now.clock - (now.first_clock if then.clock is None else then.clock) <= window:
        return False
    if story.last_time is None:
        return True
    # A date that the clock has still not come near, long after, was wrong.
    is_wrong = story.last_time > now.clock + window and now.sequence - then.sequence > _RECENT
    return is_wrong or now.clock - story.last_time > window
