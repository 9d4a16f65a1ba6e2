"""What makes a node pass for a NumPy array, and refuses whatever would lose its slope."""

import operator
from collections.abc import Iterator
from copy import deepcopy
from functools import partialmethod
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike

from coursekit.autodiff.rules import FLAT, RULES
from coursekit.core.arrays import FloatArray, vector

TOTALS = (np.sum, np.mean, np.max)


class AsArray(NDArrayOperatorsMixin):
    """NumPy's mixin turns `a * b` into `np.multiply(a, b)`, and NumPy passes that call here."""

    value: Any
    tape: list[Any]
    __pandas_priority__ = 5000  # So that `series * node` comes here too.

    def record(self, operation: Any, *inputs: Any, **options: Any) -> Any:
        raise NotImplementedError

    def _apply(self, operation: Any, *inputs: Any, **options: Any) -> Any:
        if operation in FLAT:
            return operation(*(a.value if isinstance(a, AsArray) else a for a in inputs), **options)
        if operation not in RULES:
            name = f"{getattr(operation, '__module__', 'numpy')}.{operation.__name__}"
            _refuse(name.replace("numpy.", "np."))
        if unknown := options.keys() - ({"axis", "keepdims"} if operation in TOTALS else set()):
            _refuse(f"np.{operation.__name__} with {min(unknown)}=")
        if any(isinstance(each, AsArray) and each.tape is not self.tape for each in inputs):
            _refuse("a value from another call of the cost")
        # The rules read constants later, so they get copies, which the cost cannot change.
        count = len(RULES[operation])
        arrays = [a if isinstance(a, AsArray) else np.array(a, dtype=float) for a in inputs[:count]]
        if operation is np.matmul and max(each.ndim for each in arrays) > 2:
            _refuse("@ on more than two dimensions")
        return self.record(operation, *arrays, *map(deepcopy, inputs[count:]), **options)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if method != "__call__":
            _refuse(f"np.{ufunc.__name__}.{method}")
        # A lone number never changes in place, so `total += loss` is `total = total + loss`.
        if "out" in options and not (options.pop("out")[0] is self and self.ndim == 0):
            raise TypeError("autodiff cannot change an array in place. Write a = a + b for a += b.")
        return self._apply(ufunc, *inputs, **options)

    def __array_function__(self, function: Any, types: Any, inputs: Any, options: Any) -> Any:
        if function is np.transpose and len(inputs) > 1:
            _refuse("np.transpose with axes")
        return self._apply(function, *inputs, **options)

    def __array__(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError(
            "A value that depends on theta was turned into a plain number or array, which would "
            "lose its slope. Write the cost with NumPy's own operations, without float(), "
            "np.array(), the math module or the functions of coursekit.losses. For a pandas "
            "table, write X.to_numpy() @ theta."
        )

    __float__ = __array__

    def _method(self, operation: Any, /, *arguments: Any, **options: Any) -> Any:
        return self._apply(operation, self, *arguments, **options)

    __getitem__ = partialmethod(_method, operator.getitem)
    sum = partialmethod(_method, np.sum)
    mean = partialmethod(_method, np.mean)
    max = partialmethod(_method, np.max)
    T = property(np.transpose)
    shape = property(lambda self: self.value.shape)
    ndim = property(lambda self: self.value.ndim)
    size = property(lambda self: self.value.size)

    def reshape(self, *shape: Any) -> Any:
        return self._apply(np.reshape, self, shape[0] if len(shape) == 1 else shape)

    def __len__(self) -> int:
        return len(self.value)

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __bool__(self) -> bool:
        return bool(self.value)

    def __repr__(self) -> str:
        return f"Node({self.value})"


def as_parameters(theta: ArrayLike) -> FloatArray:
    """θ as finite floats, in its own shape."""
    return vector(np.ravel(theta), "theta").reshape(np.shape(theta))


def require_one_number(J: Any) -> Any:
    """`J`, or a TypeError if it is not what a cost returns."""
    value = np.asarray(J.value if isinstance(J, AsArray) else J)
    if value.size != 1 or value.dtype.kind not in "biuf":
        got = f"shape {value.shape}. Take a sum or a mean" if value.size != 1 else repr(J)
        raise TypeError(f"The cost must return one number; got {got}.")
    return J


def _refuse(what: str) -> NoReturn:
    known = ", ".join(sorted(each.__name__ for each in RULES if each is not operator.getitem))
    raise TypeError(f"autodiff has no rule for {what}. It knows indexing, and NumPy's {known}.")
