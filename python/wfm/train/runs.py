"""Pre-training and fine-tuning, from a recipe to a file."""

import hashlib
from dataclasses import replace
from pathlib import Path

import torch

from ..core.card import Card
from ..core.catalogue import catalogue
from ..core.files import check_writable, locked
from ..core.front_ends import RATES
from ..core.model import Model, load
from ..core.types import UNKNOWN, WfmError
from .batches import fit_inputs
from .encoder_files import check_replaceable, save_encoder, start_file
from .encoders import Encoder
from .evaluation import best_temperature, score_examples
from .examples import Examples
from .export import to_onnx
from .loop import ProcessGroup, Trainer
from .networks import Network, parameter_count
from .objectives import objective
from .preparation import WORK, PathLike, RecipeLike, checksums, prepare, split
from .pretrained import start_from
from .progress import announce
from .quantising import quantised
from .recipe import Recipe, load_recipe
from .supervised import SupervisedLoss


def _examples(recipe: Recipe, work: PathLike, processes: ProcessGroup, labelled: bool) -> Examples:
    """The first process of each machine builds the store, and the others then find it."""
    if processes.local_rank:
        processes.wait()
    examples = prepare(recipe, work, labelled, keep=processes.size > 1)
    if not processes.local_rank:
        processes.wait()
    return examples


def _checkpoint(recipe: Recipe, examples: Examples, work: PathLike | None, stage: str) -> Path | None:
    """Named for all that decides the run, so that only the same run resumes from it."""
    if work is None:
        return None
    start = start_file(recipe) if stage != "pretrain" else None
    settings = (replace(recipe, thresholds=Recipe.thresholds, timing={}, parents={}), examples.store.key)
    # Format 1 had none of these settings, so they count only where they are given.
    later = recipe.finetune.carrier_offset, recipe.network.layers, recipe.network.coherent
    optional = "".join(str(value) for value in later if value is not None)
    digest = hashlib.sha256(
        f"{settings!r}{optional}".encode() + examples.indices.tobytes() + (start.read_bytes() if start else b"")
    )
    return Path(work) / f"{stage}-{digest.hexdigest()[:16]}.pt"


def _network(recipe: Recipe, classes: int) -> Network:
    torch.manual_seed(recipe.seed)
    return Network(recipe.network, recipe.front_end, classes)


def train_encoder(
    recipe: Recipe,
    examples: Examples,
    processes: ProcessGroup,
    work: PathLike | None = None,
    losses: list[float] | None = None,
) -> Encoder:
    """Each epoch's loss is added to `losses`."""
    encoder = _network(recipe, 1).encoder
    fit_inputs(encoder, examples)
    trainer = Trainer(
        objective(recipe.pretrain.objective, encoder, examples.store.paired),
        examples,
        recipe.pretrain,
        recipe.seed,
        processes,
    )
    history = trainer.fit("pre-training", recipe.pretrain.epochs, _checkpoint(recipe, examples, work, "pretrain"))
    if losses is not None:
        losses += history
    return encoder


def train_network(
    recipe: Recipe,
    examples: Examples,
    processes: ProcessGroup,
    work: PathLike | None = None,
    losses: list[float] | None = None,
) -> Network:
    network, settings = _network(recipe, len(examples.classes)), recipe.finetune
    if start := start_file(recipe):
        start_from(network.encoder, recipe, start)
    else:
        fit_inputs(network.encoder, examples)
    loss = SupervisedLoss(network, examples, settings)
    stages = {"lp": {"probing": settings.epochs}, "ft": {"fine-tuning": settings.epochs}}
    for stage, epochs in stages.get(settings.strategy, {"probing": settings.probe_epochs, **stages["ft"]}).items():
        network.encoder.requires_grad_(stage != "probing")
        trainer = Trainer(loss, examples, settings, recipe.seed, processes)
        history = trainer.fit(stage, epochs, _checkpoint(recipe, examples, work, stage))
        if losses is not None:
            losses += history
    return network


def to_model(network: Network, recipe: Recipe, classes: tuple[str, ...]) -> Model:
    """Parents and timing are the catalogue's, unless the recipe gives them."""
    kinds = {label: kind for label, kind in catalogue().items() if label in (*classes, UNKNOWN)}
    parents = {label: kind.parent or "" for label, kind in kinds.items() if not kind.other_families} | recipe.parents
    parents = {child: parent for child, parent in parents.items() if {child, parent} <= set(classes)}
    timing = {label: kind.timing for label, kind in kinds.items()} | recipe.timing
    timing = {label: times for label, times in timing.items() if label in (*classes, UNKNOWN)}
    rates = (min(recipe.front_end.rates), max(recipe.front_end.rates)) if recipe.front_end.rates else RATES
    card = Card(
        recipe.name, classes, recipe.front_end, parameter_count(network), rates,
        thresholds=recipe.thresholds, parents=parents, timing=timing, recipe=recipe.for_card(),
    )  # fmt: skip
    return Model(to_onnx(network, card))


def _check_replaceable(output: PathLike, classes: tuple[str, ...] | None = None) -> None:
    """A model gives way only to one that names all that it did."""
    check_writable(output, ".onnx")
    if Path(output).exists():
        old = load(Path(output)).card
        lost = set(old.taught) | set(old.labels) - set(classes or old.labels)
        if lost:
            raise WfmError(
                f"{output} knows {', '.join(sorted(lost))}, which the new model would lose: "
                "choose another file, or remove it"
            )


def pretrain(recipe: RecipeLike, output: PathLike, work: PathLike = WORK, device: str | None = None) -> bool:
    """Train an encoder without labels, and write it to `output`. Only the first process does, and returns True."""
    recipe, processes = load_recipe(recipe), ProcessGroup.join(device)
    check_replaceable(output)
    training, _, _ = _examples(recipe, work, processes, labelled=False).split(recipe.held_out, recipe.seed)
    encoder = train_encoder(recipe, training, processes, work, losses := list[float]())
    if processes.rank == 0:
        save_encoder(encoder, recipe, output, losses)
    return processes.rank == 0


def finetune(recipe: RecipeLike, output: PathLike, work: PathLike = WORK, device: str | None = None) -> Model | None:
    """Train, calibrate and score a model, and write it to `output`. Only the first process returns it."""
    recipe, processes = load_recipe(recipe), ProcessGroup.join(device)
    _check_replaceable(output)
    examples = _examples(recipe, work, processes, labelled=True)
    _check_replaceable(output, examples.classes)
    training, held, test = split(recipe, examples)
    network = train_network(recipe, training, processes, work)
    if processes.rank:
        return None
    announce("exporting and scoring the model")
    model = to_model(network, recipe, examples.classes)
    if recipe.precision == "int8":
        model = quantised(model, training)
    card, scores = model.card, dict[str, object](trained_on=checksums(recipe, training))
    if len(held):
        temperature = card.thresholds.temperature * best_temperature(score_examples(model, held))
        card = replace(card, thresholds=replace(card.thresholds, temperature=temperature))
    own = held.column("source") < len(recipe.data)
    for name, rows in (("held_out", held.subset(own)), ("background", held.subset(~own)), ("test", test)):
        if len(rows):
            scores[name] = score_examples(model, rows).summary()
    model = model.with_card(replace(card, scores=scores))
    with locked(output):
        _check_replaceable(output, examples.classes)  # it may have been taught meanwhile
        model.save(output)
    return model
