"""The support vector machine: its cost, and a solver that minimises that cost exactly.

`classifier` holds the public calls. `gaussian` turns similarities into features, `screening`
sets aside the examples that are far from the margin, and `newton` minimises what is left.
"""

from coursekit.svm.classifier import Classifier, fit, objective

__all__ = ["Classifier", "fit", "objective"]
