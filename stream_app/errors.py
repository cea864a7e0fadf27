"""The errors that are the user's to mend, as opposed to bugs."""


class UserError(ValueError):
    """A mistake in a setting, a file or a message. The text is one line that names the cause."""


class DocumentError(UserError):
    """A document that cannot be summarized. `code` is its dead letter's `error.code`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class InternalError(DocumentError):
    """A bug that one document met."""

    def __init__(self, cause: Exception) -> None:
        super().__init__("internal_error", f"{type(cause).__name__}: {cause}")
        self.__cause__ = cause


class ModelError(UserError):
    """A model that cannot be loaded."""
