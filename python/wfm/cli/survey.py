"""wfm survey"""

import argparse
import json

from ..core.model import load
from ..surveying.report import check_replaceable, write_report
from ..surveying.survey import Survey, survey
from . import options
from .reporting import complain

PRINTED = 100  # emitters


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a recording, an event log, or a folder of them")
    parser.add_argument("-o", "--output", metavar="REPORT.html", help="write a page with pictures")
    parser.add_argument(
        "--since",
        nargs="+",
        action="extend",
        default=[],
        metavar="INPUT",
        help="earlier ones, to tell what is new or gone",
    )
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each emitter")
    options.add_model(parser)
    options.add_reading(parser)


def _print(found: Survey) -> None:
    ranked = sorted(found.emitters, key=lambda one: (one.status != "new", -one.duty_cycle))
    for one in sorted(ranked[:PRINTED], key=lambda one: one.number):
        count = "" if one.status == "gone" else f"{one.count:,} transmission{'s' * (one.count > 1)}"
        details = "; ".join(filter(None, (str(one), count, one.group.profile.measurements.measurements_text())))
        print(f"{one.status:<6} {details}" if one.status else details)
    heard = sum(one.status != "gone" for one in found.emitters)
    rest = f"; --json lists the {len(ranked) - PRINTED:,} that are left out here" * (len(ranked) > PRINTED)
    print(f"{heard:,} emitter{'s' * (heard != 1)}, and {found.strays:,} faint or brief transmissions of none{rest}")


def run(arguments: argparse.Namespace) -> None:
    if arguments.output:
        check_replaceable(arguments.output)
    model = load(arguments.model, arguments.provider)
    found = survey(arguments.inputs, arguments.since, model, **options.reading(arguments))
    if found.passed_over:
        complain(f"passed over {found.passed_over:,} of the logs' lines, which were damaged or had no sample rate")
    if arguments.output:
        write_report(found, arguments.output)
    if arguments.json:
        for emitter in found.emitters:
            print(json.dumps(emitter.to_dict()))
        return
    _print(found)
    if arguments.output:
        print(f"Wrote {arguments.output}")
