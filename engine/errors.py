"""Errors whose message is meant for the user."""


class UserError(Exception):
    """Something the user can put right. Interfaces show the message and no traceback."""


class SettingsError(UserError):
    """Invalid settings, with one message for each offending field."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__(problems)
        self.problems = problems

    def __str__(self) -> str:
        return " ".join(self.problems.values())


class AmbiguousDecimal(UserError):
    """A file's numbers could be read with either decimal mark."""


def explain(error: BaseException) -> str:
    """One line that says what went wrong."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else f"{error.strerror}."
    return f"{type(error).__name__}: {error}"
