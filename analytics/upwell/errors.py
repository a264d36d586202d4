"""Failures that a user can act on. Anything else is a bug, and stays a traceback."""


class UpwellError(Exception):
    """Its message is one plain sentence naming the cause and the fix; `title` heads it in a dialog."""

    title = "Upwell cannot do that"


class InputError(UpwellError):
    title = "Cannot read the input"


class UsageError(UpwellError):
    """A query, date, bin width or other argument makes no sense."""

    title = "Not understood"


class TooLittleDataError(UpwellError):
    """The selected documents cannot answer the question: too few, undated, or too short a history."""

    title = "Too little to go on"


class LibraryError(UpwellError):
    title = "Cannot use the library"


class FetchError(UpwellError):
    title = "Cannot fetch"
