"""The one error that users see without a traceback."""

KILLED = (
    "was killed, most likely for lack of memory. Run fewer jobs at once "
    "(--resources mem_mb=...) or ask for smaller models, then repeat the command."
)


class AccentError(Exception):
    """A problem that the user can fix. The message names its place and the remedy."""
