"""Apart from the client, so that catching it needs no extra."""

from stream_app.errors import UserError


class RegistryUnavailable(UserError):
    """The registry is down, or refuses us. The record may be sound, so it must wait."""
