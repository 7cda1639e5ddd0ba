"""wfm evaluate"""

import argparse
import json
from pathlib import Path

from ..train.preparation import evaluate
from . import options, training


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    training.add_data(parser)
    parser.add_argument(
        "--plot", type=options.picture, metavar="OUT.png", help="draw the confusion matrix and the curve"
    )
    parser.add_argument("--json", action="store_true")


def run(arguments: argparse.Namespace) -> None:
    evaluation, rows = evaluate(arguments.model, arguments.data, arguments.work, **training.data_settings(arguments))
    summary, curve = evaluation.summary(), evaluation.per_snr()
    if arguments.json:
        print(json.dumps({"rows": rows, **summary, "per_snr": curve}))
    else:
        print(f"On {rows}: {summary['examples']:,} examples from {summary['groups']:,} recordings or links")
        print(f"accuracy {summary['accuracy']:.1%}, balanced {summary['balanced_accuracy']:.1%}")
        for name, accuracy in [
            *summary["per_class"].items(),
            *((f"{snr:g} dB", value) for snr, value in curve.items()),
        ]:
            print(f"{name:>12}  {accuracy:6.1%}")
    if arguments.plot:
        from ..train.plots import plot_evaluation

        plot_evaluation(evaluation, f"{Path(arguments.model).name} on {rows}", arguments.plot)
