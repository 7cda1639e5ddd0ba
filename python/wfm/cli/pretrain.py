"""wfm pretrain"""

import argparse
from pathlib import Path

from ..train.encoder_files import read_encoder
from ..train.runs import pretrain
from . import training
from .info import describe_encoder


def configure(parser: argparse.ArgumentParser) -> None:
    training.add_training(parser, "ENCODER.npz")
    parser.add_argument("--objective", choices=["contrast", "paper", "masked"])


def run(arguments: argparse.Namespace) -> None:
    if pretrain(training.recipe_from(arguments, "pretrain"), arguments.output, arguments.work, arguments.device):
        print(describe_encoder(read_encoder(Path(arguments.output))))
