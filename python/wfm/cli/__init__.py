"""The `wfm` command. Each subcommand is a module with `configure(parser)` and `run(arguments)`."""

import argparse
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from ..core.types import WfmError
from .reporting import complain

COMMANDS = {
    "classify": "name the signals in recordings",
    "scan": "find and name every signal in the band of recordings",
    "survey": "group the events of recordings or logs into emitters, and write a report",
    "extract": "write each signal of a recording to a file of its own, for a decoder",
    "listen": "name the signals that a radio hears, with no display",
    "record": "save labelled SigMF from a radio, to teach from",
    "teach": "add a class to a model from a recording, in seconds",
    "signals": "list the kinds of signal, where they are usual, and what decodes them",
    "embed": "save an embedding of each event, and draw a map of them",
    "info": "print the card of a model or an encoder",
    "synth": "write synthetic recordings, a folder for each label",
    "pretrain": "train an encoder without labels",
    "finetune": "train a model from a pre-trained encoder",
    "evaluate": "measure a model for each class and SNR",
    "reproduce": "redo the paper's tables and its Figure 4",
    "bench": "measure this machine's speed, latency and memory",
    "install-grc": "make the blocks appear in GNU Radio Companion",
    "doctor": "find what is wrong with an installation",
    "demo": "run a flowgraph over a synthesised scene, and print what it hears beside the truth",
}
TRAINING_MODULES = ("torch", "onnxscript", "h5py")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="wfm", description="Tells what a radio is hearing.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose[0].upper() + purpose[1:] + ".")
        if name in argv[:1]:  # importing them all would slow each one's start
            module = importlib.import_module(f".{name.replace('-', '_')}", __package__)
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(argv)


def _run(argv: Sequence[str]) -> int:
    arguments = parse_arguments(argv)
    status = arguments.run(arguments) or 0
    sys.stdout.flush()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        complain("interrupted")
        return 128 + signal.SIGINT
    except BrokenPipeError:
        _drop_output()
        return 128 + signal.SIGPIPE
    except (WfmError, OSError) as error:
        complain(error)
    except ImportError as error:
        if (error.name or "").startswith("gnuradio.wfm."):
            complain(f"{error}: install gr-wfm again")
        elif (error.name or "").partition(".")[0] == "gnuradio":
            complain("this command needs GNU Radio 3.10, which this Python cannot import")
        elif error.name in TRAINING_MODULES:
            complain(f"this command needs {error.name}: install gr-wfm with its [train] extra")
        else:
            complain(f"{error}: install gr-wfm's dependencies")
    try:
        sys.stdout.flush()
    except OSError:
        _drop_output()
    return 1


def _drop_output() -> None:
    """Keep Python from failing once more as it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
