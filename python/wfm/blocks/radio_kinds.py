"""How GNU Radio's sources for the usual radios behave, for `simulated_radio` to do the same."""

from dataclasses import dataclass

Version = tuple[int, ...]
NEVER = (1 << 30,)


@dataclass(frozen=True)
class RadioKind:
    port: str  # for commands
    transfer: int  # samples that the driver may hold from before a retune
    queue: int  # transfers that it holds once the flowgraph has fallen behind
    tuning_time: float  # seconds; assumed, since no hardware was measured
    has_clock: bool
    tags_from: Version  # the first GNU Radio that tags a start, an overflow and a retune by method call
    command_tags_from: Version  # and a retune by message
    takes_tag_key: bool  # a command with the key `tag` is tagged in any version


KINDS = {
    "usrp": RadioKind("command", 2040, 16, 1e-3, True, (3, 10), NEVER, takes_tag_key=True),
    "rtlsdr": RadioKind("cmd", 1 << 17, 15, 10e-3, True, (3, 10, 5), (3, 10, 6), takes_tag_key=False),
    "hackrf": RadioKind("cmd", 1 << 17, 15, 1e-3, False, (3, 10, 5), (3, 10, 6), takes_tag_key=False),
}
