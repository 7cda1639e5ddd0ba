"""Writing to GNU Radio's log, whatever the version and whatever the text."""

import traceback
from typing import Any

from gnuradio import gr

from ..core.types import WfmError


def log(block: Any, level: str, text: str) -> None:
    """Blocks have a `logger` only from 3.10.5 on, and it refuses a file name that is not UTF-8."""
    getattr(gr.logger(block.alias()), level)(text.encode(errors="backslashreplace").decode())


def log_failure(block: Any, what: str, error: Exception) -> None:
    """With a traceback, unless the error's own words say what to put right."""
    expected = isinstance(error, (WfmError, OSError))
    log(block, "error", f"{what}: {error if expected else ''.join(traceback.format_exception(error)).rstrip()}")
