"""Finding exercises: each module in `exercises/` lists its own as EXERCISES."""

import importlib
import pkgutil
from functools import cache

from ..arguments import one_of
from . import exercises as declarations
from .exercise import Exercise


@cache
def exercises() -> dict[str, Exercise]:
    """Every declared exercise, by name."""
    found: dict[str, Exercise] = {}
    for module in pkgutil.iter_modules(declarations.__path__, f"{declarations.__name__}."):
        for exercise in getattr(importlib.import_module(module.name), "EXERCISES", ()):
            if found.setdefault(exercise.name, exercise) is not exercise:
                raise ValueError(f"{module.name} declares {exercise.name!r}, which is declared already")
    return found


def find(exercise: str | Exercise) -> Exercise:
    return exercise if isinstance(exercise, Exercise) else one_of("exercise", exercise, exercises())
