"""Guessing from a sample of rows how to parse each column, and checking the guess afterwards."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from coursekit.data.cells import GROUPING, MISSING_NUMBER, Column, is_number
from coursekit.data.columns import EXACT_DIGITS, Reading, evenly


@dataclass
class Plan:
    """How to parse a file. `types` maps columns to float, bool or str; the rest stay bare cells."""

    sample: list[Reading]
    separator: str
    decimal: str | None
    thousands: str | None = None
    types: dict[int, type] = field(default_factory=dict)
    missing: dict[int, frozenset[str]] = field(default_factory=dict)
    fragile: set[int] = field(default_factory=set)  # Numbers that could turn out to be misread

    def give_up(self, columns: set[int]) -> None:
        """Leave these columns as bare cells."""
        self.types = {j: kind for j, kind in self.types.items() if j not in columns}

    def belied(self, table: list[pd.Series]) -> set[int]:
        """The columns that are not what the sample suggested."""
        return {j for j, kind in self.types.items() if _belies(table[j], self.sample[j], kind)}


def make_plan(sample: list[Reading], separator: str, decimal: str | None) -> Plan:
    """The plan that suits these columns. `decimal` is the mark that the user gave."""
    proven = {each.proven_decimal for each in sample} - {None}
    settled = decimal or (proven.pop() if len(proven) == 1 else None)
    plan = Plan(sample, separator, settled or ("." if separator == "," else None))
    groupings = set(" '.," if settled else " '")
    if separator == "," and not decimal:  # There each column decides for itself what 1.234 is.
        groupings.discard(".")
    for j, each in enumerate(sample):
        if each.is_truth:
            plan.types[j], plan.missing[j] = bool, each.missing
        elif not each.is_numeric:
            # Among missing values, pandas would take "00" to mean "0" too.
            if each.sample and not any(map(is_number, each.missing)):
                plan.types[j], plan.missing[j] = str, each.missing_text
        elif each.sample and (plan.decimal or ".") in each.decimals:
            marks = set("".join(each.sample)) & set(GROUPING + ".,") - {plan.decimal}
            if len(marks) == 1 and marks <= groupings:
                plan.thousands = plan.thousands or min(marks)
            if marks <= {plan.thousands}:
                plan.types[j], plan.missing[j] = float, MISSING_NUMBER | each.missing
    numbers = [j for j, kind in plan.types.items() if kind is float]
    plan.fragile = {j for j in numbers if plan.thousands or not sample[j].has_marks}
    return plan


def _belies(column: pd.Series, sample: Reading, kind: type) -> bool:
    if kind is str:
        spread = evenly(column).dropna().to_numpy(object)
        whole = replace(sample, column=Column(spread if len(spread) else sample.column.values))
        numeric = whole.is_numeric and (whole.has_marks or not sample.has_ids)
        return numeric or whole.missing_text != sample.missing_text
    if column.dtype.kind not in ("b" if kind is bool else "if"):
        return True
    if kind is bool or sample.has_marks:
        return False
    numbers = column.to_numpy()  # Long whole numbers are ids.
    return max(np.fmax.reduce(numbers), -float(np.fmin.reduce(numbers))) >= 10**EXACT_DIGITS
