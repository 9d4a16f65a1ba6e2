"""The support package of the course on cost functions.

Import the part you need, as in ``from coursekit import regression``. This file imports
nothing, so that no lesson waits for a library that it does not use.
"""

__version__ = "0.1.0"
