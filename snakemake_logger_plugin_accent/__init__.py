"""Progress in place of Snakemake's messages. The profiles select this plugin."""

import logging
import sys
from logging import LogRecord

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from accent.errors import KILLED
from accent.workflow.display import DISPLAY, failure

# What Snakemake adds to a failure that has been explained.
AFTERMATH = (
    "RuleException",
    "CalledProcessError",
    "Shutting down",
    "Exiting because",
    "At least one job",
    "Will exit",
)


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        given = self.common_settings
        DISPLAY.wanted = not (
            given.verbose or given.dryrun or given.printshellcmds or given.debug_dag or given.quiet
        )
        self.held: list[str] = []  # until it is known whether jobs will run

    def emit(self, record: LogRecord) -> None:
        event, fields = getattr(record, "event", None), vars(record)
        if event == LogEvent.ERROR and fields.get("exception") in AFTERMATH:
            return  # it quotes the step's encoded call, and the job's own error follows
        if event == LogEvent.JOB_ERROR:
            record.shellcmd = None
        if (text := self.format(record)) == "None":
            text = ""
        if DISPLAY.progress:
            self._show(record, text)
        elif DISPLAY.wanted and record.levelno < logging.WARNING:
            self.held += [text] * (
                event is None and not text.startswith(("Building DAG", "Using ", "host:", "Assuming"))
            )
        elif text:
            why = failure(fields["rule_name"], fields["log"]) if event == LogEvent.JOB_ERROR else ""
            self._print(*[""] * (event == LogEvent.JOB_INFO), text, *[why] * why.endswith(KILLED))

    def _show(self, record: LogRecord, text: str) -> None:
        event, fields = getattr(record, "event", None), vars(record)
        if event == LogEvent.JOB_INFO:
            DISPLAY.started(fields["jobid"], fields["rule_name"], fields["wildcards"], fields["log"])
        elif event == LogEvent.JOB_FINISHED:
            DISPLAY.finished(fields["job_id"])
        elif event == LogEvent.JOB_ERROR:
            if not fields["indent"] or failure(fields["rule_name"], fields["log"]):  # not only its group
                DISPLAY.failed(fields["jobid"], fields["rule_name"], fields["log"], text)
        elif event == LogEvent.GROUP_ERROR:
            if not any(failure(job["rule_name"], job["log"]) for job in fields["job_error_info"]):
                DISPLAY.say(text)
        elif record.levelno >= logging.WARNING and text and not any(words in text for words in AFTERMATH):
            DISPLAY.say(text)

    def _print(self, *lines: str) -> None:
        print(*lines, sep="\n", file=sys.stdout if self.common_settings.stdout else sys.stderr, flush=True)

    def close(self) -> None:
        DISPLAY.end()
        if (held := list(filter(None, self.held))) and not DISPLAY.progress:
            self._print(*held)
        self.held = []
        super().close()
