"""The state of a search that has gone on from one tour to a herd of them."""

import numpy as np

from coursekit.core.arrays import IntArray
from coursekit.tsp.compiled import crossover
from coursekit.tsp.compiled.state import TourState

MOST_TOURS = 300
# The share of the budget that is left which goes on gathering. Tours without kicks are quick to
# make and far from the best, so crossing them takes much longer.
UNKICKED_SHARE, KICKED_SHARE = 0.26, 0.75
PATIENCE = 10_000  # In steps. Each step uses up one, and each that is accepted restores 1,000.


class Breeding:
    """Gathers tours, beginning with the best of `annealed`, and then crosses them.

    Each new tour is a blurred greedy one, repaired once around each city. If `kicked`, it then gets
    as many kicks, which find rarer legs. `spent` is the share of the budget that has gone.
    """

    def __init__(
        self, annealed: TourState, spent: float, rng: np.random.Generator, *, kicked: bool
    ) -> None:
        self._founder = annealed
        self._tours, self._lengths = [annealed.best_tour], [annealed.best_total]
        self._steps_each = len(self._tours[0]) * (2 if kicked else 1)
        self._gathered_by = spent + (1 - spent) * (KICKED_SHARE if kicked else UNKICKED_SHARE)
        self._herd: crossover.Herd | None = None
        self._patience = PATIENCE
        annealed.start_afresh(rng)

    def take_steps(self, count: int, spent: float, rng: np.random.Generator) -> int:
        """Take `count` steps, and return how many were accepted."""
        wanted = MOST_TOURS if spent < self._gathered_by else 2
        if self._herd is None and len(self._tours) < wanted:
            return self._gather(count, rng)
        self._herd = self._herd or self._together()
        dice = rng.integers(2**63, size=(count, 4))
        accepted = crossover.take_steps(self._founder.roads, self._herd, dice)
        self._patience = min(PATIENCE, self._patience - count + 1000 * accepted)
        return accepted

    @property
    def stalled(self) -> bool:
        """Whether the tours have next to nothing left to gain from one another."""
        return self._patience < 0

    def _gather(self, count: int, rng: np.random.Generator) -> int:
        founder, accepted = self._founder, 0
        while count:
            now = min(count, self._steps_each - founder.taken)
            accepted, count = accepted + founder.take_steps(now, 0, rng), count - now
            if founder.taken == self._steps_each:
                self._tours.append(founder.best_tour)
                self._lengths.append(founder.best_total)
                founder.start_afresh(rng)
        return accepted

    def _together(self) -> crossover.Herd:
        count, longest = len(self._tours[0]), crossover.LONGEST_WALK
        return crossover.Herd(
            tours=np.array(self._tours, dtype=np.int32),
            positions=np.array([np.argsort(tour) for tour in self._tours], dtype=np.int32),
            lengths=np.array(self._lengths),
            mate=np.arange(2 * count) ^ 1,
            cuts=np.zeros(longest, dtype=np.int32),
            loop_of=np.zeros(longest, dtype=int),
            walk=np.zeros(longest, dtype=int),
            reached=np.full((2, count), longest),
        )

    @property
    def best_tour(self) -> IntArray:
        """The best tour so far."""
        if self._herd:
            return self._herd.tours[self._herd.lengths.argmin()].astype(np.int64)
        return self._tours[np.argmin(self._lengths)]

    @property
    def best_cost(self) -> float:
        """Its length."""
        lengths = self._herd.lengths if self._herd else self._lengths
        return self._founder.length(min(lengths), self.best_tour)

    cost = best_cost
