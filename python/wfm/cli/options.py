"""Options that several commands share."""

import argparse
from pathlib import Path
from typing import Any

from ..core.files import check_writable
from ..core.types import WfmError
from ..core.units import parse_hertz
from ..recordings import Recording, open_recording


def hertz(text: str) -> float:
    try:
        return parse_hertz(text)
    except WfmError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def hertz_range(text: str) -> tuple[float, float]:
    ends = [hertz(end) for end in text.split(":")] if text.count(":") == 1 else [0, 0]
    if not ends[0] < ends[1]:
        raise argparse.ArgumentTypeError("write the lower frequency, a colon and the higher, such as 863M:870M")
    return ends[0], ends[1]


def seconds(text: str) -> float:
    if not 0 < float(text) < 1e9:
        raise argparse.ArgumentTypeError("it must be a number of seconds above 0")
    return float(text)


def picture(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".jpg", ".pdf", ".svg"):
        raise argparse.ArgumentTypeError("a plot's name must end in .png, .jpg, .pdf or .svg")
    try:
        check_writable(text)
    except WfmError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return Path(text)


def add_model(parser: argparse.ArgumentParser, default: str | None = "technology", otherwise: str = "") -> None:
    parser.add_argument("--model", default=default, metavar="NAME_OR_FILE", help=f"default: {default or otherwise}")
    parser.add_argument("--provider", help="ONNX Runtime's execution provider, such as cuda (default: cpu)")


def add_carriers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--carriers", action="store_true", help="also report spurs, DC and other bare carriers")


def add_reading(parser: argparse.ArgumentParser, frequency: bool = True, prefix: str = "") -> None:
    """The `prefix` is for a command whose output has a format and a rate too."""
    group = parser.add_argument_group("what a file does not say itself")
    group.add_argument(
        f"--{prefix}format", metavar="TYPE", help="the sample type of a raw file: cf32, cs16, cs8, cu8, ..."
    )
    group.add_argument(f"--{prefix}rate", type=hertz, help="the sample rate, such as 2.4M")
    if frequency:
        group.add_argument("--freq", "--frequency", type=hertz, help="the centre frequency, such as 868.3M")
    group.add_argument("--channel", type=int, help="which channel of a multi-channel recording, from 0")


def add_files(parser: argparse.ArgumentParser, required: bool = True) -> None:
    parser.add_argument(
        "files",
        nargs="+" if required else "*",
        metavar="FILE",
        help="SigMF, raw I/Q, WAV, .sdriq, .npy, .mat or File Meta Sink's, or a folder of them; - is standard input",
    )
    add_reading(parser)


def reading(arguments: argparse.Namespace) -> dict[str, Any]:
    """What `add_reading` took, for `open_recording`."""
    return {
        "format": arguments.format,
        "rate": arguments.rate,
        "frequency": arguments.freq,
        "channel": arguments.channel,
    }


def recording(name: str, arguments: argparse.Namespace) -> Recording:
    return open_recording(name, **reading(arguments))
