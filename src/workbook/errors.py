"""The one exception that reading raises."""


class WorkbookError(Exception):
    """Input that cannot be read. The message is one line that names the cause."""
