"""wfm signals"""

import argparse
import difflib

from ..core.catalogue import Kind, catalogue, lineage, user_folder
from ..core.types import WfmError
from ..core.units import parse_hertz, with_prefix


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "which", nargs="?", metavar="LABEL_OR_FREQUENCY", help="one kind, or those that are usual at a frequency"
    )
    parser.add_argument("--markdown", action="store_true", help="print the whole catalogue as a table")


def _bands(kind: Kind) -> str:
    return ", ".join(" to ".join(dict.fromkeys(with_prefix(edge, "Hz") for edge in band)) for band in kind.bands)


def _named_by(kind: Kind) -> str:
    ways = [] if kind.needs_evidence else ["the network"]
    for one in kind.evidence:
        given = {"sync word": one.sync, "subcarriers": one.subcarrier_spacings, "tone": one.tones}
        given |= {"pulses": one.pulse_width or (), "symbol rate": one.symbol_rates}
        ways.append(next(f"its {way}" for way, values in given.items() if values))
    return " or ".join(dict.fromkeys(ways))


def _describe(label: str) -> str:
    kind = catalogue()[label]
    lines = {
        "kind of": ", ".join([*lineage(label)[1:], *kind.other_families]),
        "kinds": ", ".join(other for other in catalogue() if label in lineage(other)[1:]),
        "usual at": _bands(kind),
        "named by": _named_by(kind) if kind.parent or kind.is_family or kind.evidence or kind.decoder else "",
        "decoder": kind.decoder,
    }
    return "\n".join([f"{label}: {kind.description}", *(f"  {name:<10}{text}" for name, text in lines.items() if text)])


def markdown() -> str:
    rows = ["| Label | Kind of | What it is | Named by | Tried on real signals |", "|---|---|---|---|---|"]
    for label in sorted(catalogue().keys() - {"unknown", "carrier"}, key=lambda label: lineage(label)[::-1]):
        kind = catalogue()[label]
        parents = ", ".join(f"`{parent}`" for parent in (kind.parent, *kind.other_families) if parent)
        tried = "Yes" if kind.tried_on_air else "No"
        rows.append(f"| `{label}` | {parents} | {kind.description} | {_named_by(kind).capitalize()} | {tried} |")
    return "\n".join(rows)


def _usual_at(which: str) -> list[str]:
    try:
        frequency = parse_hertz(which)
    except WfmError:
        close = difflib.get_close_matches(which.lower(), catalogue(), 1)
        hint = f"did you mean {close[0]}?" if close else "`wfm signals` lists the labels"
        raise WfmError(f"{which!r} is no label, and no frequency such as 433.92M; {hint}") from None
    labels = [label for label, kind in catalogue().items() if any(a <= frequency <= b for a, b in kind.bands)]
    if not labels:
        unit = f" For megahertz, write {which}M." if frequency < 1e4 else ""
        print(f"Nothing in the catalogue is usual at {with_prefix(frequency, 'Hz')}.{unit}")
    return labels


def run(arguments: argparse.Namespace) -> None:
    if arguments.markdown:
        print(markdown())
    elif arguments.which:
        same = [label for label in catalogue() if label.casefold() == arguments.which.casefold()]
        for label in same or _usual_at(arguments.which):
            print(_describe(label))
    else:
        for label in sorted(catalogue(), key=lambda label: lineage(label)[::-1]):
            print(f"{'  ' * (len(lineage(label)) - 1) + label:<17} {catalogue()[label].description}")
        print(f"\n`wfm signals LABEL` says more. Entries of your own go in {user_folder()}")
