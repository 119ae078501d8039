"""Answers worked by hand: checked for form in the notebook, and for value only in hidden tests."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from ..arguments import Array
from .display import announce
from .numerical import leaves, numbers, vector
from .report import Finding, Report, quoted
from .running.isolation import isolated
from .running.student import Refusal, Student

Form: TypeAlias = tuple[int, ...] | Collection[str]  # a shape, or the choices
Follow: TypeAlias = Callable[[Mapping[str, Array]], Mapping[str, Any]]

_FORM_ONLY = "Your answer has the right form. Whether it is right is marked after you hand in."


def check_form(name: str, answer: Any, form: Form | Mapping[str, Form]) -> None:
    """Check that `answer` has this shape or is one of these choices. For a dict, `form` has one for each key.

    `answer` may also be a function of no arguments that returns it.
    """
    __tracebackhide__ = True
    announce(_report(name, "form", answer, lambda given: _faults(given, form, _form_fault), seed=0, praise=_FORM_ONLY))


def check_value(name: str, answer: Any, expected: Any, decimals: int = 3, follow: Follow | None = None) -> None:
    """Check `answer`, or the keys of it that `expected` has, to within one unit in the last decimal place.

    With `decimals=0` it must be exact. The report never shows the expected value. `follow(own)` gives, for some
    keys, what follows from the student's own entries; that passes too, unless those are missing or all zeros.
    """
    __tracebackhide__ = True

    def fault(got: Any, right: Any) -> str | None:
        if isinstance(right, str):
            return None if isinstance(got, str) and _plain(got) == _plain(right) else "is not the right choice"
        if problem := _form_fault(got, np.shape(right)):
            return problem
        miss = np.abs(np.ravel(numbers(got)) - np.ravel(right)).max()  # type: ignore[arg-type]
        if miss <= (10.0**-decimals if decimals else 0.0) + 1e-9:
            return None
        return f"is not right to {decimals} decimal places" if decimals else "is not right"

    def faults(given: Any) -> Iterator[str]:
        follows = _following(follow, given) if follow and isinstance(given, Mapping) else {}
        excused = [key for key in follows if fault(given.get(key), follows[key]) is None]
        return _faults(given, {k: v for k, v in expected.items() if k not in excused} if excused else expected, fault)

    announce(_report(name, "value", answer, faults, seed=1, praise="Your answer is right."))


def _following(follow: Follow, given: Mapping[str, Any]) -> Mapping[str, Any]:
    arrays = {key: numbers(value) for key, value in given.items()}
    own = {key: a.squeeze() for key, a in arrays.items() if a is not None and np.abs(a).max(initial=0) > 1e-3}
    try:
        with np.errstate(all="ignore"):
            return follow(own)
    except (KeyError, ValueError, IndexError, TypeError):  # an entry that it reads is missing or malformed
        return {}


def _report(
    name: str, step: str, answer: Any, faults: Callable[[Any], Iterator[str]], seed: int, praise: str
) -> Report:
    try:
        if callable(answer):
            with isolated():
                answer = Student(answer, {"activations"}, seed)()
        if all(leaf is None or leaf is ... for leaf in leaves(answer)):
            raise Refusal(Finding(step, "Fill in your answer, run its cell, then run this check again."), False)
    except Refusal as refusal:
        finding = Finding(step, refusal.finding.message, excerpt=refusal.finding.excerpt)
        return Report(name, (step,), [finding], seed=seed, attempted=refusal.attempted)
    findings = [Finding(step, message) for message in faults(answer)]
    earned = () if findings else (step,)
    return Report(name, (step,), findings, earned, earned, seed, praise=praise)


def _faults(answer: Any, wanted: Any, fault: Callable[[Any, Any], str | None]) -> Iterator[str]:
    if not isinstance(wanted, Mapping):
        if problem := fault(answer, wanted):
            yield f"Your answer {problem}."
    elif not isinstance(answer, Mapping):
        yield f"Your answer should be a dict with {quoted(wanted)}."
    else:
        for key in wanted:
            blank = answer.get(key) is None or answer[key] is ...
            if problem := "is not filled in" if blank else fault(answer[key], wanted[key]):
                yield f"`{key}` {problem}."


def _form_fault(got: Any, form: Form) -> str | None:
    if choices := sorted(choice for choice in form if isinstance(choice, str)):
        chosen = isinstance(got, str) and _plain(got) in map(_plain, choices)
        return None if chosen else f"should be one of {', '.join(map(repr, choices))}"
    shape = tuple(form)
    array = numbers(got) if len(shape) > 1 else vector(got)
    if array is not None and array.shape == (shape or (1,)) and np.isfinite(array).all():
        return None
    if len(shape) > 1:
        return f"should be {' × '.join(map(str, shape))} numbers, as a list of rows"
    return f"should be {shape[0]} number{'s' * (shape != (1,))}" if shape else "should be one number"


def _plain(choice: str) -> str:
    return " ".join(choice.casefold().split())
