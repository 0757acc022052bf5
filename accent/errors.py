"""The one error that users see without a traceback."""


class AccentError(Exception):
    """A problem that the user can fix. The message names its place and the remedy."""
