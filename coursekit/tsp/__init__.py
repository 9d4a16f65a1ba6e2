"""The travelling salesperson: read cities, score a tour, and anneal towards the shortest.

To follow the solver, read `annealing` first, then `neighbours`, `greedy` and `moves`.
"""

from coursekit.tsp.annealing import anneal
from coursekit.tsp.cities import Cities, distances, from_matrix, length
from coursekit.tsp.files import read, read_tour
from coursekit.tsp.places import from_table
from coursekit.tsp.rules import Rule

__all__ = [
    "Cities",
    "Rule",
    "anneal",
    "distances",
    "from_matrix",
    "from_table",
    "length",
    "read",
    "read_tour",
]
