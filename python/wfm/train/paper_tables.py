"""The paper's tables and its Figure 4: which runs each needs, and their results beside the paper's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from ..core.files import replacing
from .paper_tasks import FITS, TASKS
from .reproduction import MLP, TRANSFORMER, Finetuning, Job, Pretraining

Results = Mapping[str, Any]
NETWORKS = {"PI-MLP": MLP, "Transformer": TRANSFORMER}
LEFT_OUT = {"lte": "short-range", "wisun": "long-range"}
# The paper's figures, in per cent, in the order of TASKS and of LEFT_OUT.
TABLE_II = {"PI-MLP": (100, 97.25, 97.37, 63.25), "Transformer": (99.53, 86.03, 97.32, 52.1)}
TABLE_III = {"PI-MLP": (97.55, 100), "Transformer": (90.12, 99.99)}
TABLE_IV: dict[Any, tuple[float, ...]] = {
    "lp": (98.68, 59.7, 84.85, 48.41),
    "ft": (100, 97.1, 96.95, 62.6),
    "lp-ft": TABLE_II["PI-MLP"],
}
TABLE_V = {"PI-MLP": ("21K", "2 min", "0.33 ms"), "Transformer": ("700K", "5 min", "0.847 ms")}
NOT_RUN = "not run"


class Cell(NamedTuple):
    job: Finetuning
    paper: float | None = None

    def text(self, results: Results) -> str:
        result = results.get(str(self.job))
        ours = f"{100 * result['window']:.1f} / {100 * result['recording']:.1f}" if result else NOT_RUN
        return ours + f" ({self.paper})" * (self.paper is not None)


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: dict[str, list[Cell]]


def _row(paper: Sequence[float | None] = (None,) * len(TASKS), **settings: Any) -> list[Cell]:
    return [Cell(Finetuning(task, **settings), figure) for task, figure in zip(TASKS, paper, strict=True)]


def _accuracy_tables() -> Iterator[Table]:
    rows = {name: _row(TABLE_II[name], start=Pretraining(spec)) for name, spec in NETWORKS.items()}
    yield Table("Table II: the four tasks", TASKS, rows)
    rows = {
        name: [
            Cell(Finetuning(task, Pretraining(spec, label)), figure)
            for (label, task), figure in zip(LEFT_OUT.items(), TABLE_III[name], strict=True)
        ]
        for name, spec in NETWORKS.items()
    }
    columns = [f"{task} without {label}" for label, task in LEFT_OUT.items()]
    yield Table("Table III: a class left out of pre-training", columns, rows)
    rows = {name: _row(paper, strategy=name) for name, paper in TABLE_IV.items()}
    yield Table("Table IV: fine-tuning strategies", TASKS, rows | {"from scratch": _row(start=None, strategy="ft")})
    for task, fits in FITS.items():
        cells = [Cell(Finetuning(task, None, "ft", fit if fit != fits[0] else None)) for fit in fits]
        yield Table(f"How {task} examples fill the window", fits, {"from scratch": cells})


def _by_size(hidden: Sequence[int]) -> dict[int, list[Cell]]:
    return {size: _row(start=Pretraining(replace(MLP, hidden=size))) for size in sorted({*hidden, MLP.hidden})}


def jobs(hidden: Sequence[int]) -> list[Job]:
    """In the order of the tables, with Figure 4's last."""
    rows = [row for table in _accuracy_tables() for row in table.rows.values()] + list(_by_size(hidden).values())
    return [cell.job for row in rows for cell in row]


def _markdown(title: str, columns: Sequence[str], rows: Mapping[str, Sequence[str]]) -> str:
    lines = [["", *columns], ["---"] * (len(columns) + 1), *([name, *cells] for name, cells in rows.items())]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _costs(result: Results | None) -> Sequence[str]:
    if not result:
        return [NOT_RUN] * 3
    epoch = result["seconds"] / result["epochs"]
    return (
        f"{result['parameters']:,}",
        f"{epoch:.3g} s" if epoch < 100 else f"{epoch:.0f} s",
        f"{result['inference'] * 1e3:.2f} ms",
    )


def tables(results: Results) -> str:
    parts = [
        _markdown(title, columns, {name: [cell.text(results) for cell in row] for name, row in rows.items()})
        for title, columns, rows in _accuracy_tables()
    ]
    costs = {name: _costs(results.get(str(Pretraining(spec)))) for name, spec in NETWORKS.items()}
    rows = {name: [f"{a} ({b})" for a, b in zip(costs[name], TABLE_V[name], strict=True)] for name in NETWORKS}
    parts.insert(3, _markdown("Table V: cost", ["parameters", "pre-training epoch", "inference"], rows))
    return "\n".join(parts)


def plot_sizes(results: Results, hidden: Sequence[int], path: Path) -> None:
    """Figure 4, of the sizes whose runs are all done."""
    done = {size: row for size, row in _by_size(hidden).items() if all(str(cell.job) in results for cell in row)}
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    for index, task in enumerate(TASKS):
        for split, style, name in (("window", "o-", task), ("recording", ":", None)):
            scores = [100 * results[str(row[index].job)][split] for row in done.values()]
            axes.plot(list(done), scores, style, color=f"C{index}", label=name)
    axes.set(xscale="log", xlabel="hidden size, and parameters", ylabel="balanced accuracy (%)", ylim=(0, 101))
    axes.set_xticks(
        list(done), [f"{size}\n{results[str(row[0].job.start)]['parameters']:,}" for size, row in done.items()]
    )
    axes.minorticks_off()
    axes.legend(title="by window\n(dotted: by recording)", loc="upper left", bbox_to_anchor=(1, 1))
    with replacing(path) as file:
        figure.savefig(file, format="png", dpi=80)
