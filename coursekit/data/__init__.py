"""The course's data sets, and reading a table of your own."""

from coursekit.data.sets import load

__all__ = ["load"]
