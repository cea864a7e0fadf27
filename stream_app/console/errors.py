"""The user's errors that have an HTTP status of their own. Any other is a 400."""

from stream_app.errors import UserError


class Refused(UserError):
    status, code = 400, "refused"


class BadLink(Refused):
    code = "bad_link"


class NeedsToken(Refused):
    status, code = 401, "token"


class OtherSite(Refused):
    status, code = 403, "other_site"


class Gone(Refused):
    status, code = 404, "gone"


class Outdated(Refused):
    """Someone else has changed the data since the page was loaded."""

    status, code = 409, "outdated"


class TooLarge(Refused):
    status, code = 413, "too_large"


class Busy(Refused):
    status, code = 429, "busy"
