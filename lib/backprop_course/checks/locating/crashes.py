"""Locating a crash in a network: by the cases that it happens on, and by the values in the operation that failed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ...arguments import Array
from ..cases import crashed, describe
from ..numerical import factor, flat
from ..report import INTERFACE, Finding, named
from ..running.operations import Operation
from ..running.probes import SIGMA_NAMES, operations, passed_to
from ..running.student import Call, Student
from .attempt import among
from .problem import Problem

_PRODUCTS = {"matmul", "dot", "inner", "vdot"}
_ELEMENTWISE = {"add", "subtract", "multiply", "divide"}
Value = tuple[str, int]  # a letter and a layer


def corner(problems: Sequence[Problem], broken: Sequence[bool]) -> str | None:
    """The name for failing on just these networks, if they have something in common that the others lack."""
    failing = [problem for problem, failed in zip(problems, broken) if failed]
    working = [problem for problem in problems if problem not in failing]
    if not failing or not working:
        return None
    # Only if an ordinary network works is it the odd ones' oddness that is at fault.
    ordinary = any(problem.ordinary for problem in working)
    depths = {problem.L for problem in working}
    tests: dict[str, Callable[[Problem], bool]] = {
        "fails_without_hidden_layer": lambda p: ordinary and p.L == 1,
        "depth_hardcoded": lambda p: len(depths) == 1 and depths != {1} and p.L not in depths,
        "single_output_assumed": lambda p: len(p.b[p.L]) > 1,
    }
    for name, test in tests.items():
        if all(map(test, failing)) and not any(map(test, working)):
            return name
    return "width_one_axis_lost" if ordinary and all(problem.narrow for problem in failing) else None


def widths_differ(problems: Sequence[Problem], broken: Sequence[bool]) -> bool:
    """Whether it is only networks with unequal widths that fail."""
    return all(problem.uneven for problem, failed in zip(problems, broken) if failed)


def locate(student: Student, call: Call, problem: Problem) -> Finding:
    log = operations(student, call.case)
    if finding := _misuse(log, problem):
        return crashed(finding.step, call, finding.mistake, finding.layer)
    assert call.crash
    activated = flat(passed_to(call, SIGMA_NAMES))
    unreached = [l for l, z in problem.true_pass.z.items() if not among(z, activated) and problem.sigma[l](z) is not z]
    in_forward = bool(unreached) and len(set(activated)) < sum(map(len, problem.b.values()))
    failed = log[-1] if log and log[-1].failed else None
    values = [_identify(operand, problem) for operand in failed.operands] if failed else []
    mistake = _name(failed, values, in_forward) if failed else None
    if in_forward and {("y", problem.L), ("a", problem.L - 1)} <= set(values):
        mistake = "layer_skipped"
    if call.crash.kind is KeyError or call.crash.text.startswith("IndexError: list"):
        mistake = "index_out_of_range"
    elif "inhomogeneous" in call.crash.text or "must have the same shape" in call.crash.text:
        return crashed(INTERFACE, call, "assumes_equal_widths")
    if in_forward:
        return crashed("forward", call, mistake, unreached[0])
    step, layer = _step(values, problem) or _progress(log, problem)
    return crashed(step if problem.L > 1 or step != "hidden_delta" else "output_delta", call, mistake, layer)


def misuse(student: Student, problem: Problem) -> Finding | None:
    """An operation that has no place in any right answer, though NumPy allows it."""
    return _misuse(operations(student, problem.case), problem)


def _misuse(log: list[Operation], problem: Problem) -> Finding | None:
    """Nothing right takes the dot product of ∂ℓ/∂a and the slopes, or makes an n × n array from two of n entries."""
    if any(W.shape[0] == W.shape[1] for W in problem.W.values()):  # here an outer product would be n × n
        return None
    for operation in log:
        if len(operation.operands) != 2 or not operation.operands[0].size == operation.operands[1].size > 1:
            continue
        u, v = operation.operands
        spreads = operation.name in _ELEMENTWISE and not operation.failed and np.broadcast(u, v).size == u.size**2
        if not spreads and operation.name not in _PRODUCTS:
            continue
        values = [_identify(u, problem), _identify(v, problem)]
        layers = dict(filter(None, values))
        if spreads or (layers.keys() == {"e", "σ′"} and layers["e"] == layers["σ′"]):
            step, layer = ("forward", layers["b"]) if "b" in layers else _step(values, problem) or (INTERFACE, None)
            mistake = "broadcast_column_vs_flat" if spreads else "matmul_instead_of_elementwise"
            return named(step, mistake, f"The shapes go wrong on {describe(problem.case)}.", layer)
    return None


def _values(problem: Problem) -> Iterator[tuple[Value, Array]]:
    (z, a), (delta, e) = problem.true_pass, problem.true_deltas
    yield ("y", problem.L), problem.y
    yield ("a", 0), problem.x
    for l, W in problem.W.items():
        named_values = {"W": W, "b": problem.b[l], "z": z[l], "a": a[l], "δ": delta[l], "e": e[l]}
        named_values |= {"σ′": problem.slope[l](z[l]), "∇W": np.outer(delta[l], a[l - 1])}
        yield from (((letter, l), value) for letter, value in named_values.items())
        yield ("W*", l), W * a[l - 1]
        yield ("W*", l), W * delta[l][:, None]


def _identify(operand: Array, problem: Problem) -> Value | None:
    """Which of the true values this is, whatever its orientation or scale."""
    if operand.size < 2 or operand.dtype.kind != "f":
        return None
    for name, value in _values(problem):
        if value.size == operand.size and any(factor(operand.ravel(), v.ravel()) for v in (value, value.T)):
            return name
    return None


def _step(values: Sequence[Value | None], problem: Problem) -> tuple[str, int] | None:
    layers = dict(value for value in values if value)
    if "∇W" in layers or ("a" in layers and layers.keys() & {"δ", "e"}):
        return "weight_gradient", layers.get("∇W") or layers.get("δ") or layers["e"]
    if through := layers.get("W") or layers.get("W*"):
        return "hidden_delta", max(1, layers.get("δ", through) - 1)
    for letter in ("y", "e", "δ", "σ′"):
        if letter in layers and (letter != "δ" or "σ′" in layers):
            last = layers[letter] == problem.L and letter != "δ"
            return ("output_delta", problem.L) if last else ("hidden_delta", min(layers[letter], max(1, problem.L - 1)))
    return None


def _progress(log: list[Operation], problem: Problem) -> tuple[str, int | None]:
    """With no operation to go by: until the loss's factor has been multiplied by a slope, δ^(L) is not done."""
    for operation in log:
        found = {_identify(operand, problem) for operand in operation.operands}
        if ("δ", problem.L) in found or (("σ′", problem.L) in found and not operation.failed):
            return ("hidden_delta", None) if problem.L > 1 else ("weight_gradient", 1)
    return ("output_delta", problem.L) if log else (INTERFACE, None)


def _name(failed: Operation, values: Sequence[Value | None], in_forward: bool) -> str | None:
    layers = dict(value for value in values if value)
    weights = "W" in layers and layers.keys() & {"a", "δ"}
    if "W*" in layers or (weights and failed.name == "multiply"):
        return "elementwise_instead_of_matmul"
    if weights and failed.name in _PRODUCTS:
        if in_forward and layers.get("a") == layers["W"] - 1:
            return "forward_transposed"
        if layers.get("δ") == layers["W"]:
            return "missing_transpose"
        return "wrong_layer_weights" if "δ" in layers else None
    if {"δ", "a"} <= layers.keys() and failed.name in {*_PRODUCTS, "multiply"} and layers["a"] == layers["δ"] - 1:
        return "inner_instead_of_outer"
    if {"e", "σ′"} <= layers.keys() and layers["e"] != layers["σ′"]:
        return "sigma_prime_wrong_layer"
    return None
