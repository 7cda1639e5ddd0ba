"""wfm pretrain"""

import argparse

from ..train.runs import pretrain
from . import training


def configure(parser: argparse.ArgumentParser) -> None:
    training.add_training(parser, "ENCODER.npz")
    parser.add_argument("--objective", choices=["contrast", "paper", "masked"])


def run(arguments: argparse.Namespace) -> None:
    pretrain(training.recipe_from(arguments, "pretrain"), arguments.output, arguments.work, arguments.device)
