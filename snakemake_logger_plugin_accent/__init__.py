"""Snakemake's messages, less what would bury a failed step's own. The profiles select this plugin."""

import sys
from logging import LogRecord
from pathlib import Path

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from accent.errors import KILLED
from accent.workflow import RUNNING


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def emit(self, record: LogRecord) -> None:
        event, fields = getattr(record, "event", None), vars(record)
        if event == LogEvent.ERROR and fields.get("exception") in ("RuleException", "CalledProcessError"):
            return  # it quotes the step's encoded call, and the job's own error follows
        if event == LogEvent.JOB_ERROR:
            record.shellcmd = None
        lines = [""] * (event == LogEvent.JOB_INFO) + [self.format(record)]
        if event == LogEvent.JOB_ERROR and any(Path(log + RUNNING).exists() for log in fields["log"]):
            lines.append(f"{fields['rule_name']} {KILLED}")
        if lines[-1] not in ("", "None"):
            print(
                *lines, sep="\n", file=sys.stdout if self.common_settings.stdout else sys.stderr, flush=True
            )
