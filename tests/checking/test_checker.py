import math
import sys
import threading
import warnings
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.checking.designs import Design
from coursekit.checking.verdict import CheckerError
from coursekit.core.waiting import load
from coursekit.exercises import CheckFailed, Exercise, age_and_height, exercise, plausible, question


@exercise(
    cases=[(np.array([5.0, 6.0, 7.0]),), (np.array([1.0, 3.0]),), (np.array([-8.0, 1, 1, 2]),)],
    hints=["first", "second"],
    seconds=0.2,
)
def mean(values: np.ndarray) -> float:
    # Add, then divide.
    return sum(values) / len(values)


mean.mistake("That is the total.", sum)


def noisy(values):
    print("working")
    warnings.warn("careful", stacklevel=1)
    values /= len(values)
    return values.sum()


@pytest.mark.parametrize(
    "answer",
    [noisy, np.mean, lambda v: np.float32(v.mean()), lambda v: Fraction(int(sum(v)), len(v))],
)
def test_any_right_style_passes_silently_and_changes_no_case(answer, capsys):
    assert mean.check(answer).status == mean.check(answer).status == "right"
    assert capsys.readouterr() == ("", "")


def empty(values):
    """Not written yet."""


def scaffold(values):
    total = ...
    return total / len(values)


def unwritten(values):
    raise NotImplementedError


@pytest.mark.parametrize("answer", [..., lambda values: ..., empty, scaffold, unwritten])
def test_stubs_are_not_started(answer):
    assert mean.check(answer).status == "not started"


def test_a_wrong_answer_shows_the_smallest_input_both_values_and_the_mistake():
    assert mean.check(np.sum).message == (
        "Not yet. For `values = [1, 3]`, you return `4` and the answer is `2`. That is the total."
    )


@pytest.mark.parametrize(
    ("answer", "phrase"),
    [
        (lambda v: -v.mean(), "sign is flipped"),
        (lambda v: v.mean() / 2, "half"),
        (lambda v: v.mean() * 7, "same multiple"),
        (lambda v: v.mean() + 1, "same amount"),
        (lambda v: print(v.mean()), "`return`"),
        (lambda v: v / 2, "one number"),
        (lambda v: v.mean() / 0, "division by zero"),
        (lambda v: str(v.mean()), "made of real numbers"),
        (lambda: 2, "parameters"),
        (lambda v: v @ [1], "shapes"),
        (lambda v: math.log(v), "NumPy's version"),
        (lambda v: np.max(0, v), "np.maximum"),
        (lambda v: np.linalg.norm(v, axis=1), "fewer axes"),
        (lambda v: v.tolist()[0, 0], "[i][j]"),
        (lambda v: sys.exit(), "SystemExit"),
        (2.0, "function itself"),
    ],
)
def test_common_slips_are_named_with_no_list_of_mistakes(answer, phrase):
    verdict = mean.check(answer)
    assert verdict.status == "not yet" and phrase in verdict.diagnosis


def test_an_exception_comes_with_the_learners_line_and_prints():
    def broken(values):
        print("so far so good")
        return np.reshape(values, (9, 9))

    message = mean.check(broken).message
    assert "ValueError" in message and "so far so good" in message
    assert "in broken:  return np.reshape(values, (9, 9))" in message


def spin(values):
    while True:
        print("again")


def spin_and_swallow(values):
    while True:
        try:
            values = values + 1
        except:  # noqa: E722
            continue


def never_stop_yielding(values):
    while True:
        yield None


@pytest.fixture(params=["desktop", "no threads", "no ctypes"])
def anywhere(request, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    if request.param == "no threads":
        monkeypatch.setattr(threading.Thread, "start", refuse)
    if request.param == "no ctypes":
        monkeypatch.setitem(sys.modules, "ctypes", None)


@pytest.mark.parametrize("answer", [spin, spin_and_swallow, never_stop_yielding])
def test_a_function_that_does_not_finish_is_stopped(answer, anywhere):
    tracer = sys.gettrace()
    verdict = replace(mean, seconds=0.02).check(answer)
    assert "does not finish" in verdict.diagnosis and len(verdict.message) < 1000
    assert mean.check(np.mean) and mean.check(sum).diagnosis == "That is the total."
    assert sys.gettrace() is tracer


def test_stop_ends_the_check():
    def pressed(values):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mean.check(pressed)


def test_importing_and_compiling_do_not_count_as_the_learners_time(tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_bytes(
        b"import time\nend = time.process_time() + 0.4\nwhile time.process_time() < end: pass"
    )
    monkeypatch.syspath_prepend(tmp_path)

    def patient(values):
        import numba
        import slow_to_load  # noqa: F401

        return (
            numba.njit(lambda v: np.sort(v).mean())(values) if len(values) == 2 else values.mean()
        )

    assert mean.check(patient).status == "right"


def test_nor_does_a_solver_that_loads_in_another_thread(tmp_path, monkeypatch):
    (tmp_path / "slow_solver.py").write_bytes(
        b"import time\nend = time.process_time() + 0.4\nwhile time.process_time() < end: pass"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert replace(mean, seconds=0.2).check(lambda values: load("slow_solver") and values.mean())


@pytest.mark.parametrize(
    ("answer", "title"),
    [(..., "Not started"), (5, "Not yet"), ([1, 2], "Not yet"), (np.float32(2), "Plausible")],
)
def test_a_homework_number_is_checked_for_form_alone(answer, title):
    assert plausible(answer, 0, 3).title == title


anything = st.recursive(
    st.none() | st.floats() | st.integers() | st.text() | st.binary() | st.complex_numbers(),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
    max_leaves=6,
)


@given(anything)
def test_check_never_raises(value):
    for verdict in (mean.check(lambda values: value), question(np.pi).check(value)):
        assert not verdict and verdict.message and verdict._repr_mimebundle_()["text/html"]


def test_learners_text_stays_text():
    html = mean.check(lambda v: "<script>`<b>`")._repr_mimebundle_()["text/html"]
    assert "<script>" not in html and "&lt;script&gt;" in html


def test_require_names_the_mistake_and_keeps_the_input_hidden():
    mean.check(np.mean).require()
    with pytest.raises(CheckFailed, match=r"^That is the total\.$"):
        mean.check(sum).require()
    with pytest.raises(CheckFailed) as failure:
        mean.check(lambda values: {}[values[1]]).require()
    assert "KeyError" in str(failure.value) and "3" not in str(failure.value)


def test_containers_are_judged_by_their_contents():
    pair = Exercise.from_examples([((2,), ([1, 2], 3.0))])
    assert pair.check(lambda n: [pd.Series([1.0, 2.0]), np.int64(3)])
    assert not pair.check(lambda n: ([2, 1], 3))


def test_a_judge_accepts_any_right_answer():
    root = Exercise(np.sqrt, [(4,), (9,)], judge=lambda r, x: None if r * r == x else "No root.")
    assert root.check(lambda x: -(x**0.5))
    assert root.check(lambda x: x).diagnosis == "No root."
    assert "form" in root.check(lambda x: "two").diagnosis


def test_changing_an_argument_can_be_the_mistake():
    def in_place(items):
        items[-2:] = items[:-3:-1]
        return items

    swap = Exercise(lambda x: in_place(list(x)), [(list(range(20)),)], keeps_inputs=True)
    assert "copy" in swap.check(in_place).diagnosis


def test_hints_come_in_turn_and_the_solution_is_ready_to_paste():
    assert [mean.hint().prose for _ in range(3)] == ["first", "second", "first"]
    assert mean.solution().listing == (
        "def mean(values):\n    # Add, then divide.\n    return sum(values) / len(values)"
    )


def test_a_wrong_value_does_not_give_away_the_right_one():
    verdict = question(7.4, tolerance=0.01).check(7.5)
    assert verdict.status == "not yet" and "7.4" not in verdict.message


def test_several_letters_may_be_spaced_and_a_wrong_order_is_not_a_wrong_form():
    order = question("cab", letters=True)
    assert all(order.check(typed) for typed in ("c, a, b", "C A B", "(c,a,b)"))
    assert not order.check("a, b, c") and not order.check("abc").diagnosis
    assert all("all the letters" in order.check(typed).diagnosis for typed in ("c", 3))
    assert "one of the choices" in question("bad").check("good").diagnosis


def test_two_slips_at_once_are_both_named():
    def cost(theta, x, y):
        return np.sum((theta[0] + theta[1] * x - y) ** 2) / 9

    diagnosis = age_and_height.cost.check(cost).diagnosis
    assert "two slips" in diagnosis and "rather than 2m" in diagnosis and "own m" in diagnosis
    assert age_and_height.cost.check(age_and_height.cost.reference)


def test_an_unknown_mistake_is_not_passed_off_as_two_slips():
    assert "slips" not in age_and_height.cost.check(lambda t, x, y: np.sum(y**3)).diagnosis


@pytest.mark.parametrize("answer", [..., lambda t, x, y: 0, lambda t, x, y: 1 / 0])
def test_a_verdict_offers_a_hint_by_a_click_and_as_a_whole_call(answer):
    shown = age_and_height.cost.check(answer)._repr_mimebundle_()
    assert shown["text/plain"].endswith("run `exercises.cost.hint()`.")
    assert "<details" in shown["text/html"] and "exercises.cost.solution()" in shown["text/html"]


def test_the_hint_on_offer_is_the_next_one():
    task = question(1, hints=["<first>", "second"])
    html = task.check(2)._repr_mimebundle_()["text/html"]
    assert html.index("&lt;first&gt;") < html.rindex("<details") < html.index("second")
    task.hint()
    assert "first" not in task.check(2)._repr_mimebundle_()["text/html"]
    assert "hint" not in task.check(1)._repr_mimebundle_()["text/html"]


def broken(*anything):
    raise ZeroDivisionError


@pytest.mark.parametrize(
    ("task", "answer"),
    [
        (Exercise(broken, [(1,)]), abs),
        (Exercise(abs, [(1,)], judge=broken), abs),
        (Exercise(abs, [(1,)], judge=lambda got, x: None if got == 1 else broken()), np.negative),
        (Design([1, 2], judge=broken, draw=broken), [3, 4]),
    ],
)
def test_the_checkers_own_failure_is_not_blamed_on_the_learner(task, answer):
    verdict = task.check(answer)
    assert verdict.status == "not checked" and "fault is in the checker" in verdict.message
    with pytest.raises(CheckerError):
        verdict.require()


def test_nor_is_a_picture_that_cannot_be_drawn():
    verdict = Exercise(abs, [(1,)], draw=broken).check(abs)
    assert verdict and "The checker failed" in verdict.message
