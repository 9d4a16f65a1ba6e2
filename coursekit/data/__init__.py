"""The course's data sets, and reading a table of your own."""

from coursekit.data.sets import load
from coursekit.data.tables import read_table

__all__ = ["load", "read_table"]
