"""wfm reproduce"""

import argparse
import os
from pathlib import Path

from ..core.files import replacing
from ..core.types import WfmError
from ..train.loop import ProcessGroup
from ..train.paper_tables import jobs, plot_sizes, tables
from ..train.reproduction import SIZES, Reproduction

DATASETS = ("ghent", "girmay", "sub-ghz", "fontaine-uwb", "radioml-2016", "cir")
STAND_INS = {"radioml-2016": "radioml-2016.04c.npz", "cir": "uwb-flat.npz"}
LEGEND = (
    "Balanced accuracy in per cent, split by window / split by recording or link. "
    "The paper's figures, on its own data and hardware, are in brackets."
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, default=Path("runs/reproduce"), metavar="FOLDER")
    parser.add_argument("--size", choices=SIZES, help="default: full with a GPU, else small")
    parser.add_argument("--device", choices=["cpu", "cuda"])
    parser.add_argument("--jobs", type=int, metavar="N", help="runs at a time on the CPU (default: one for each core)")
    for name in DATASETS:
        parser.add_argument(f"--{name}", type=Path, metavar="PATH", help="see docs/datasets.md")


def _given(arguments: argparse.Namespace) -> dict[str, Path]:
    given = {}
    for name in DATASETS:
        stand_in = Path(os.environ.get("WFM_DATA", "-"), STAND_INS.get(name, "-"))
        if path := getattr(arguments, name.replace("-", "_")) or (stand_in if stand_in.is_file() else None):
            given[name] = path
    return given


def run(arguments: argparse.Namespace) -> None:
    if arguments.jobs is not None and arguments.jobs < 1:
        raise WfmError("--jobs must be 1 or more")
    processes, folder = ProcessGroup.join(arguments.device), arguments.output
    name = arguments.size or ("full" if processes.device.type == "cuda" else "small")
    reproduction = Reproduction(_given(arguments), size := SIZES[name], folder, processes)
    data = (
        f"{task}: {', '.join(Path(spec.path).name if spec.path else 'synthetic' for spec in specs)}"
        for task, specs in reproduction.data.items()
    )
    heading = f"Size {name}. Data: {'; '.join(data)}.\n{LEGEND}\n"
    print(heading, flush=True)

    def write_tables() -> None:
        with replacing(folder / "tables.md") as file:
            file.write(f"{heading}\n{tables(reproduction.results)}".encode())

    for _ in reproduction.run(jobs(size.hidden), arguments.jobs):
        write_tables()
    write_tables()
    plot_sizes(reproduction.results, size.hidden, folder / "figure4.png")
    print(f"{tables(reproduction.results)}\nWrote tables.md and figure4.png to {folder}")
