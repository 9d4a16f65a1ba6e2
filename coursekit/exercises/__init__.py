"""The one checker, and a module of exercises for each lesson."""

from coursekit.exercises.checker import Exercise, Question, exercise, question
from coursekit.exercises.plausibility import plausible
from coursekit.exercises.verdict import CheckFailed, Verdict

__all__ = ["CheckFailed", "Exercise", "Question", "Verdict", "exercise", "plausible", "question"]
