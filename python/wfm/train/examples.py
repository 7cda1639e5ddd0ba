"""A task's view of a store: which rows, under which classes, and how they split."""

import numpy as np

from ..core.types import UNKNOWN, Array
from .data.clips import IGNORED
from .data.store import ABSENT, SOURCE_SHIFT, Store


class Examples:
    """Some of a store's rows. A label that is not among `classes` becomes `unknown`, or is left out."""

    def __init__(self, store: Store, classes: tuple[str, ...], indices: Array | None = None) -> None:
        self.store, self.classes = store, classes
        other = classes.index(UNKNOWN) if UNKNOWN in classes else IGNORED
        # ABSENT and IGNORED, being -2 and -1, index the end of the table.
        self.table = np.array(
            [classes.index(label) if label in classes else other for label in store.labels] + [ABSENT, IGNORED]
        )
        indices = np.arange(len(store.rows)) if indices is None else indices
        self.indices = indices[self.table[store.rows["label"][indices]] >= 0]

    def __len__(self) -> int:
        return len(self.indices)

    def column(self, name: str) -> Array:
        if name == "source":  # its place in the recipe's data
            return self.column("group") >> SOURCE_SHIFT
        values = self.store.rows[name][self.indices]
        return self.table[values] if name in ("label", "truth") else np.asarray(values)

    def subset(self, chosen: Array) -> "Examples":
        return Examples(self.store, self.classes, self.indices[chosen])

    def shuffled(self, rng: np.random.Generator) -> Array:
        """An order in which two views of one thing stay together."""
        keys = rng.random(len(self.store.rows))[self.indices // 2 if self.store.paired else self.indices]
        return np.argsort(keys, kind="stable")

    def split(self, share: float, seed: int) -> tuple["Examples", "Examples", "Examples"]:
        """Training, held-out and the dataset's own test rows. A group is never divided.

        Each class gives `share` of its groups, and at least one if it has two. Impaired copies are
        only for training.
        """
        group, label, test = self.column("group"), self.column("label"), self.column("test")
        groups, first = np.unique(group[~test], return_index=True)
        rng, held = np.random.default_rng(seed), []
        for which in range(len(self.classes)):
            members = rng.permutation(groups[label[~test][first] == which])
            held += members[: min(int(np.ceil(share * len(members))), len(members) - 1)].tolist()
        aside = np.isin(group, held)
        return self.subset(~aside & ~test), self.subset(aside & ~self.column("copy")), self.subset(test)
