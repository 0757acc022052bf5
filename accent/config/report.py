"""Settings of the report."""

from accent.config.base import Section


class ReportSettings(Section):
    audio: bool = True
    """Put short clips of speech into the page. Turn it off for a corpus that may not be shared."""
