"""The checker: an `Exercise` judges a function, and a `Question` judges a value."""

import inspect
import re
import sys
from collections.abc import Callable, Iterator, Sequence, Sized
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from coursekit.checking.advice import advice
from coursekit.checking.attempt import Attempt, attempt, failing_line
from coursekit.checking.slips import call_solution, name_slips
from coursekit.checking.source import has_blank, plain_source, reads_nothing
from coursekit.checking.values import agree, describe, is_blank, pattern, same_form, size
from coursekit.checking.verdict import CheckerError, Help, Note, Verdict

if TYPE_CHECKING:
    from coursekit.figures.picture import Picture

Function = Callable[..., Any]
Case = tuple[Any, ...]

DRAWING_SECONDS = 5.0
NOT_STARTED = Verdict("not started", diagnosis="Write your answer and run the cell again.")
NOT_THE_FORM = "That is not the form asked for."
OUR_FAULT = "The fault is in the checker, and your answer may well be right."


@dataclass(kw_only=True, eq=False, repr=False)
class Task:
    """What exercises and questions share: hints, known mistakes, and a check that never raises."""

    hints: Sequence[str] = ()
    mistakes: list[tuple[str, Any]] = field(default_factory=list)
    _hints_given: int = field(default=0, init=False)

    def check(self, answer: Any) -> Verdict:
        """Judge `answer`: not started, not yet, or right."""
        try:
            verdict = NOT_STARTED if is_blank(answer) else self._judge(answer)
        except Exception as error:
            verdict = self._after_error(answer, error)
        if verdict or not self.hints:
            return verdict
        given = self._hints_given % len(self.hints)
        return replace(verdict, help=Help(tuple(self.hints), given, self._name()))

    def hint(self) -> Note:
        """Show a hint. Each call gives the next, and the first comes back after the last."""
        if not self.hints:
            return Note("Hint", "There is none for this one.")
        index = self._hints_given % len(self.hints)
        self._hints_given += 1
        return Note(f"Hint {index + 1} of {len(self.hints)}", self.hints[index])

    def mistake(self, diagnosis: str, wrong: Any) -> Self:
        """Say `diagnosis` to whoever answers as `wrong` does. It must quote no input or value."""
        self.mistakes.append((diagnosis, wrong))
        return self

    def _judge(self, answer: Any) -> Verdict:
        raise NotImplementedError

    def _after_error(self, answer: Any, error: Exception) -> Verdict:
        return Verdict(
            "not checked", f"Checking raised {type(error).__name__}: {error}.", OUR_FAULT
        )

    def _name(self) -> str:
        """What to type for this task: a notebook's own name for it, or else a lesson's."""
        for title, module in list(sys.modules.items()):
            if title == "__main__" or title.startswith("coursekit.exercises."):
                for name, value in vars(module).items():
                    if value is self and not name.startswith("_"):
                        return name if title == "__main__" else f"exercises.{name}"
        return ""

    def __repr__(self) -> str:
        return "An exercise. Call .check(answer), .hint() or .solution() on it."


@dataclass(eq=False, repr=False)
class Question(Task):
    """A task whose answer is a value: a number, a few numbers, or the letter of a choice.

    Attributes
    ----------
    value
        The right answer.
    tolerance
        How far a number may be from it.
    why
        The reasoning, shown after a right answer and by `solution`.
    letters
        Whether the answer is the letters of several choices, such as "cab".
    """

    value: Any
    tolerance: float = field(default=1e-6, kw_only=True)
    why: str = field(default="", kw_only=True)
    letters: bool = field(default=False, kw_only=True)

    def solution(self) -> Note:
        """Show the answer and the reasoning."""
        return Note("Solution", f"The answer is `{describe(self.value)}`. {self.why}".strip())

    def _judge(self, answer: Any) -> Verdict:
        if answer is None:
            return NOT_STARTED
        if isinstance(answer, str):
            answer = answer.strip("(). ")  # a choice may be copied as "(b)"
            if self.letters and re.fullmatch(r"\w([ ,]+\w)+", answer):
                answer = re.sub("[ ,]", "", answer)  # and several as "b, d"
        if self._same(answer, self.value):
            return Verdict("right", self.why)
        named = (text for text, wrong in self.mistakes if self._same(answer, wrong))
        diagnosis = next(named, "") or pattern([answer], [self.value])
        if not diagnosis and self.letters:
            if not (isinstance(answer, str) and len(answer) == len(self.value)):
                diagnosis = "Give all the letters that are asked for, in one pair of quotes."
        elif not diagnosis and isinstance(self.value, str):
            diagnosis = "Answer with one of the choices, in quotes."
        if not diagnosis and not same_form(answer, self.value):
            diagnosis = NOT_THE_FORM
        return Verdict("not yet", f"It is not `{describe(answer)}`.", diagnosis)

    def _after_error(self, answer: Any, error: Exception) -> Verdict:
        if same_form(answer, self.value):
            return super()._after_error(answer, error)
        return Verdict("not yet", diagnosis="It is not the kind of value that is asked for.")

    def _same(self, answer: Any, value: Any) -> bool:
        return agree(answer, value, 1e-12, self.tolerance)


@dataclass(eq=False, repr=False)
class Exercise(Task):
    """A task whose answer is a function, judged by what it does on several inputs.

    Attributes
    ----------
    reference
        The solution. Calling the exercise calls it.
    cases
        Tuples of arguments. The smallest on which an answer fails is the one shown.
    expected
        The right value for each case, where there is no reference to compute it.
    tolerance
        The error allowed in a number, both relative and absolute.
    judge
        For a task with many right answers: ``judge(value, *case)`` replaces the comparison. It
        returns None, or says what is wrong in words that quote no input or value.
    keeps_inputs
        Whether changing an argument in place is itself a mistake.
    draw
        ``draw(answer)`` gives the picture of a right answer at work.
    seconds
        The processor time allowed for each call.
    endless
        The diagnosis for an answer that does not finish.
    """

    reference: Function | None
    cases: Sequence[Case]
    expected: Sequence[Any] | None = None
    tolerance: float = 1e-6
    judge: Callable[..., str | None] | None = None
    keeps_inputs: bool = False
    draw: "Callable[[Function], Picture] | None" = None
    seconds: float = 0.7
    endless: str = "Look for a loop whose condition never becomes false."

    @classmethod
    def from_examples(cls, examples: Sequence[tuple[Case, Any]], **options: Any) -> Self:
        """An exercise that holds no solution, only pairs of arguments and the right value."""
        return cls(None, [case for case, _ in examples], [got for _, got in examples], **options)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        assert self.reference is not None, "This exercise has examples and no solution."
        return call_solution(self, self.reference, *arguments, **keywords)

    def solution(self) -> Note:
        """Show the source of the solution."""
        if self.reference is None:
            return Note("Solution", "There is none to show for this one.")
        return Note("Solution", "One way to write it:", plain_source(self.reference))

    def accepts(self, answer: Function) -> bool:
        """Whether `answer` is right on every case. It is quicker than `check`, and says no more."""
        try:
            return not any(
                self._fault(answer, case, attempt(answer, case, self.seconds), wanted)
                for case, wanted in zip(self.cases, self._right_values(), strict=True)
            )
        except CheckerError:
            return False

    def _judge(self, answer: Any) -> Verdict:
        if not callable(answer):
            remedy = "Pass the function itself, as in `check(f)`, rather than a call, `f(...)`."
            return Verdict("not yet", f"You passed `{describe(answer)}`.", remedy)
        tries = self._run(answer)
        if any(is_stub(answer, tried) for tried in tries):
            return NOT_STARTED
        wanted = self._right_values()
        for index in self._smallest_first():
            if fault := self._fault(answer, self.cases[index], tries[index], wanted[index]):
                evidence, diagnosis, line = fault
                if not any(tried.unfinished for tried in tries):
                    diagnosis = self._known_mistake(tries) or diagnosis or _pattern(tries, wanted)
                printed = tries[index].printed and f"Your function printed:\n{tries[index].printed}"
                evidence = f"{self._inputs(answer, self.cases[index])} {evidence}"
                return Verdict("not yet", evidence, diagnosis, f"{line}\n{printed}".strip())
        return self._pass(answer)

    def _smallest_first(self) -> list[int]:
        return sorted(range(len(self.cases)), key=lambda index: size(self.cases[index]))

    def _run(self, function: Function) -> list[Attempt]:
        """Try every case. One that does not finish stands for the larger ones too."""
        tries: dict[int, Attempt] = {}
        last = None
        for index in self._smallest_first():
            if last is None or not last.unfinished:
                last = attempt(function, self.cases[index], self.seconds)
            tries[index] = last
        return [tries[index] for index in range(len(self.cases))]

    def _right_values(self) -> Sequence[Any]:
        if self.expected is None:
            tries = [attempt(self, case, float("inf")) for case in self.cases]
            for tried in tries:
                if tried.error:
                    raise CheckerError(f"the exercise's own solution raised {tried.error!r}")
            self.expected = [tried.value for tried in tries]
        return self.expected

    def _fault(
        self, answer: Function, case: Case, tried: Attempt, wanted: Any
    ) -> tuple[str, str, str] | None:
        """The evidence, diagnosis and failing line for one case, or None if it is right."""
        if tried.unfinished:
            return "I stopped your function.", f"It does not finish. {self.endless}", ""
        if error := tried.error:
            raised = (
                f"your function raises {type(error).__name__}: {str(error)[:300].rstrip('. ')}."
            )
            line = failing_line(answer, error)
            return raised, advice(error, inside=bool(line)), line
        if self.judge is not None and tried.value is not None:
            if complaint := self._complaint(self.judge, tried.value, wanted, case):
                return f"you return `{describe(tried.value)}`.", complaint, ""
        elif not self._same(tried.value, wanted):
            digits = 12 if describe(tried.value) == describe(wanted) else 6
            mine, right = describe(tried.value, digits), describe(wanted, digits)
            return f"you return `{mine}` and the answer is `{right}`.", "", ""
        if self.keeps_inputs and not _unchanged(tried.arguments, case):
            return "the value is right.", "You change an argument in place: work on a copy.", ""
        return None

    def _known_mistake(self, tries: Sequence[Attempt]) -> str:
        def run(wrong: Function) -> Iterator[Attempt]:
            return (attempt(wrong, case, self.seconds) for case in self.cases)

        return name_slips(self, self.mistakes, tries, run, self._same)

    def _complaint(
        self, judge: Callable[..., str | None], got: Any, wanted: Any, case: Case
    ) -> Any:
        """What `judge` says of `got`. It may trip over a value of the wrong form, and no other."""
        judged = attempt(judge, (got, *case), DRAWING_SECONDS)
        if judged.error is None:
            return judged.value
        if same_form(got, wanted) or attempt(judge, (wanted, *case), DRAWING_SECONDS).error:
            raise CheckerError(f"the exercise's judge raised {judged.error!r}")
        return NOT_THE_FORM

    def _pass(self, answer: Function) -> Verdict:
        inputs = "the one input" if len(self.cases) == 1 else f"all {len(self.cases)} inputs"
        evidence = f"Your function passes on {inputs}."
        if (draw := self.draw) is None:
            return Verdict("right", evidence)
        drawn = attempt(lambda: draw(answer), (), DRAWING_SECONDS)
        if drawn.error is None:
            return Verdict("right", f"{evidence} Here it is at work.", picture=drawn.value)
        if isinstance(drawn.error, ImportError):  # the web book has no matplotlib
            return Verdict("right", evidence)
        if attempt(lambda: draw(self), (), DRAWING_SECONDS).error:
            return Verdict("right", f"{evidence} The checker failed to draw its picture.")
        trouble = "was too slow" if drawn.unfinished else f"raised {drawn.error!r}"
        return Verdict("right", f"{evidence} On the larger input for its picture it {trouble}.")

    def _inputs(self, answer: Function, case: Case) -> str:
        try:
            names = list(inspect.signature(self.reference or answer).parameters)
        except ValueError:  # a compiled function may not say
            names = []
        labels = [f"{name} = " for name in names] + [""] * len(case)
        shown = [f"`{label}{describe(value)}`" for label, value in zip(labels, case, strict=False)]
        return f"For {', '.join(shown)}," if shown else "When called,"

    def _same(self, got: Any, wanted: Any) -> bool:
        return agree(got, wanted, self.tolerance, self.tolerance)


def exercise(*, cases: Sequence[Case], **options: Any) -> Callable[[Function], Exercise]:
    """Make the function below this decorator the solution of an `Exercise`."""
    return lambda reference: Exercise(reference, cases, **options)


def question(value: Any, **options: Any) -> Question:
    """Make a `Question` whose answer is `value`."""
    return Question(value, **options)


def is_stub(answer: Function, tried: Attempt) -> bool:
    tripped = has_blank(answer) and "ellipsis" in str(tried.error).lower()
    empty = tried.value is None and tried.error is None and reads_nothing(answer)
    return tripped or empty or is_blank(tried.value) or isinstance(tried.error, NotImplementedError)


def _unchanged(after: Case, before: Case) -> bool:
    """Whether the data among the arguments are as they were. A random generator may move on."""
    return all(
        agree(a, b, 0, 0) for a, b in zip(after, before, strict=True) if isinstance(b, Sized)
    )


def _pattern(tries: Sequence[Attempt], wanted: Sequence[Any]) -> str:
    returned = [index for index, tried in enumerate(tries) if tried.error is None]
    return pattern([tries[i].value for i in returned], [wanted[i] for i in returned])
