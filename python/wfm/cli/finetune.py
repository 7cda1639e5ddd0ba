"""wfm finetune"""

import argparse

from ..train.runs import finetune
from . import training
from .info import describe


def configure(parser: argparse.ArgumentParser) -> None:
    training.add_training(parser, "MODEL.onnx")
    parser.add_argument("--start", metavar="ENCODER.npz", help="or `scratch` (default: the bundled encoder)")
    parser.add_argument(
        "--strategy", choices=["lp-ft", "lp", "ft"], help="linear probing, full fine-tuning, or both in turn"
    )


def run(arguments: argparse.Namespace) -> None:
    model = finetune(training.recipe_from(arguments, "finetune"), arguments.output, arguments.work, arguments.device)
    if model:
        print(describe(model))
