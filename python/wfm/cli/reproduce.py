"""wfm reproduce"""

import argparse
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from matplotlib.figure import Figure

from ..core.files import replacing
from ..train.loop import Team
from ..train.reproduction import LEFT_OUT, NETWORKS, SIZES, TASKS, Reproduction

DATASETS = ("ghent", "girmay", "sub-ghz", "fontaine-uwb", "radioml-2016", "cir")
STAND_INS = {"radioml-2016": "radioml-2016.04c.npz", "cir": "uwb-flat.npz"}
# The paper's figures, in per cent, in the order of TASKS and of LEFT_OUT.
TABLE_II = {"PI-MLP": (100, 97.25, 97.37, 63.25), "Transformer": (99.53, 86.03, 97.32, 52.1)}
TABLE_III = {"PI-MLP": (97.55, 100), "Transformer": (90.12, 99.99)}
TABLE_IV = {"lp": (98.68, 59.7, 84.85, 48.41), "ft": (100, 97.1, 96.95, 62.6), "lp-ft": TABLE_II["PI-MLP"]}
TABLE_V = {"PI-MLP": ("21K", "2 min", "0.33 ms"), "Transformer": ("700K", "5 min", "0.847 ms")}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, default=Path("runs/reproduce"), metavar="FOLDER")
    parser.add_argument("--size", choices=SIZES, help="default: full with a GPU, else small")
    parser.add_argument("--device", choices=["cpu", "cuda"])
    for name in DATASETS:
        parser.add_argument(f"--{name}", type=Path, metavar="PATH", help="see docs/datasets.md")


def _table(title: str, columns: list[str], rows: dict[str, list[str]]) -> str:
    lines = [["", *columns], ["---"] * (len(columns) + 1), *([name, *cells] for name, cells in rows.items())]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _cells(ours: list[float], theirs: tuple[float, ...]) -> list[str]:
    return [f"{our:.1%} ({their}%)" for our, their in zip(ours, theirs, strict=True)]


def _tables(run: Reproduction) -> Iterator[str]:
    rows = {
        name: _cells([run.accuracy(spec, task) for task in TASKS], TABLE_II[name]) for name, spec in NETWORKS.items()
    }
    yield _table("Table II: the four tasks", list(TASKS), rows)
    rows = {
        name: _cells([run.accuracy(spec, task, without=label) for label, task in LEFT_OUT.items()], TABLE_III[name])
        for name, spec in NETWORKS.items()
    }
    yield _table(
        "Table III: a class left out of pre-training",
        [f"{task} without {label}" for label, task in LEFT_OUT.items()],
        rows,
    )
    rows = {
        name: _cells([run.accuracy(NETWORKS["PI-MLP"], task, name) for task in TASKS], theirs)
        for name, theirs in TABLE_IV.items()
    }
    yield _table("Table IV: fine-tuning strategies", list(TASKS), rows)
    rows = {}
    for name, spec in NETWORKS.items():
        encoder = run.pretrained(spec)
        ours = (
            f"{encoder['parameters']:,}",
            f"{encoder['seconds']:.1f} s",
            f"{run.inference_seconds(spec) * 1e3:.2f} ms",
        )
        rows[name] = [f"{our} ({their})" for our, their in zip(ours, TABLE_V[name], strict=True)]
    yield _table("Table V: cost", ["parameters", "pre-training epoch", "inference"], rows)


def _figure(run: Reproduction, sizes: list[int], path: Path) -> None:
    specs, figure = (
        [replace(NETWORKS["PI-MLP"], hidden=size) for size in sizes],
        Figure(figsize=(7, 4), layout="constrained"),
    )
    axes = figure.subplots()
    for task in TASKS:
        axes.plot(sizes, [100 * run.accuracy(spec, task) for spec in specs], marker="o", label=task)
    axes.set(xscale="log", xlabel="hidden size, and parameters", ylabel="balanced accuracy (%)", ylim=(0, 101))
    axes.set_xticks(sizes, [f"{spec.hidden}\n{run.pretrained(spec)['parameters']:,}" for spec in specs])
    axes.minorticks_off()
    axes.legend()
    with replacing(path) as file:
        figure.savefig(file, format="png", dpi=80)


def run(arguments: argparse.Namespace) -> None:
    team, given = Team.join(arguments.device), {}
    for name in DATASETS:
        stand_in = Path(os.environ.get("WFM_DATA", "-"), STAND_INS.get(name, "-"))
        if path := getattr(arguments, name.replace("-", "_")) or (stand_in if stand_in.is_file() else None):
            given[name] = path
    size = arguments.size or ("full" if team.device.type == "cuda" else "small")
    reproduction = Reproduction(given, SIZES[size], arguments.output, team)
    data = (
        f"{task}: {', '.join(Path(spec.path).name if spec.path else 'synthetic' for spec in specs)}"
        for task, specs in reproduction.data.items()
    )
    parts = [
        f"Size {size}. Data: {'; '.join(data)}. The paper's figures, on its own data and hardware, are in brackets.\n"
    ]
    print(parts[0], flush=True)
    for table in _tables(reproduction):
        parts.append(table)
        print(table, flush=True)
    with replacing(arguments.output / "tables.md") as file:
        file.write("\n".join(parts).encode())
    _figure(reproduction, sorted({*SIZES[size].hidden, NETWORKS["PI-MLP"].hidden}), arguments.output / "figure4.png")
    print(f"Wrote tables.md and figure4.png to {arguments.output}")
