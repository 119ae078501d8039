"""What each kind of step shows: which numbers and edges are lit, and the equation in symbols, numbers and matrices."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from ..arguments import Array
from ..network import Network
from ..plots import style
from ..plots.passes import BIAS, Cell, Scene
from ..plots.style import number
from ..propagation import forward
from . import verdicts
from .base import note
from .iteration import Iteration, Step, cells, forward_cells
from .notation import EVERYTHING, factor, math, matrix, node_equation, numbers, symbol, tint, weighted_sum, working

Told: TypeAlias = tuple[Scene, str]  # the picture's highlights, and the HTML that goes under it


def lit(colour: str, quantity: str, l: int, values: Array, j: int | None = None) -> dict[Cell, str]:
    """A layer's cells, or just node j's, in this colour."""
    return dict.fromkeys(cells(quantity, l, values, j), colour)


def _all_edges(net: Network, l: int) -> dict[tuple[int, int, int], str]:
    return {(l, j, k): "" for j, k in np.ndindex(net.sizes[l], net.sizes[l - 1])}


def _by_a(l: int, index: object = "") -> str:
    return tint(f"∂ℓ/∂{symbol('a', l, index)}", "loss")


def _input(it: Iteration, _: Step) -> Told:
    lines = [
        math(f"{tint(symbol('a', 0), 'input')} = <i>x</i>"),
        note(
            "Press <b>Next</b>. The forward pass fills in the top row of each node, z and a. The backward pass fills "
            "in the loss's derivative by each, underneath. Amber weights are positive, and dashed purple ones negative."
        ),
    ]
    scene = Scene({}, lit(style.INPUT, "a", 0, it.x))
    return scene, working(f"Iteration {it.t}: one sample", lines, [matrix("<i>x</i>", it.x, "input"), ",", _y(it)])


def _y(it: Iteration) -> str:
    return matrix("<i>y</i>", it.y)


def _forward(it: Iteration, step: Step) -> Told:
    l, j, net = step.l, step.j, it.net
    W, a_before = symbol("W", l), tint(symbol("a", l - 1), "input")
    if j is None:
        heading, edges = f"Forward: layer {l}", _all_edges(net, l)
        lines = [
            math(f"{symbol('z', l)} = {W} {a_before} + {symbol('b', l)}"),
            math(f"{symbol('a', l)} = σ({symbol('z', l)})"),
            note("Both are stored, because the backward pass will need them."),
        ]
    else:
        heading = f"Forward: layer {l}, node {j + 1}"
        edges = {(l, j, k): number(w) for k, w in enumerate(net.W[l][j])} | {(l, j, BIAS): number(net.b[l][j])}
        lines = [
            math(f"{node_equation(l, j)}, &ensp;{symbol('a', l, j + 1)} = σ({symbol('z', l, j + 1)})"),
            numbers(f"{weighted_sum(net, it.a[l - 1], l, j)} {tint(f'= <b>{number(it.z[l][j])}</b>')}"),
            note(f"The edges into node {j + 1} are <b>row {j + 1}</b> of the matrix."),
        ]
    so_far = EVERYTHING if j is None else np.s_[: j + 1]
    matrices = [
        matrix(W, net.W[l], lit=j),
        matrix(a_before, it.a[l - 1], "input", lit=EVERYTHING),
        "+",
        matrix(symbol("b", l), net.b[l], lit=j),
        "=",
        matrix(symbol("z", l), it.z[l], lit=j, known=so_far),
        "→",
        matrix(symbol("a", l), it.a[l], lit=j, known=so_far),
    ]
    lights = lit(style.INPUT, "a", l - 1, it.a[l - 1]) | lit(style.INK, "z", l, it.z[l], j)
    lights |= lit(style.INK, "a", l, it.a[l], j)
    return Scene({}, lights, edges, style.INPUT, "forward"), working(heading, lines, matrices)


def _loss(it: Iteration, step: Step) -> Told:
    y_hat = it.a[step.l]
    terms = " + ".join(tint(f"({number(a)} − {factor(y)})²") for a, y in zip(y_hat, it.y))
    lines = [
        math("ℓ = Σ<sub><i>j</i></sub> (<i>ŷ<sub>j</sub></i> − <i>y<sub>j</sub></i>)²"),
        numbers(f"{terms} = <b>{number(it.loss, 3)}</b>"),
        note("The forward pass is done. Now for the way back: how would ℓ change if each z changed a little?"),
    ]
    matrices = [matrix("<i>ŷ</i>", y_hat), "−", _y(it), "=", matrix("error", y_hat - it.y, "loss")]
    scene = Scene({}, lit(style.LOSS, "a", step.l, y_hat) | lit(style.LOSS, "y", step.l, it.y))
    return scene, working("The loss", lines, matrices)


def _delta(it: Iteration, step: Step) -> Told:
    l, last = step.l, step.kind == "output_delta"
    first = "2(<i>ŷ</i> − <i>y</i>)" if last else f"({symbol('W', l + 1, transposed=True)} {symbol('δ', l + 1)})"
    slope = tint(f"σ′({symbol('z', l)})", "slope")
    product = f"{tint(factor(it.upstream[l][0], 3), 'loss')} × {tint(factor(it.slope[l][0], 3), 'slope')}"
    why = "No layer follows, so ∂ℓ/∂a comes from the loss itself. " if last else ""
    lines = [
        math(f"{symbol('δ', l)} = {tint(first, 'loss')} ⊙ {slope}"),
        numbers(f"At node 1: {product} = <b>{number(it.delta[l][0], 3)}</b>"),
        note(why + "Each z reaches ℓ only through its own a, so there is no sum: ⊙ multiplies node by node."),
    ]
    matrices = [
        matrix(_by_a(l), it.upstream[l], "loss", lit=0, decimals=3),
        "⊙",
        matrix(slope, it.slope[l], "slope", lit=0, decimals=3),
        "=",
        matrix(symbol("δ", l), it.delta[l], lit=0, decimals=3),
    ]
    lights = lit(style.LOSS, "upstream", l, it.a[l]) | lit(style.SLOPE, "z", l, it.z[l])
    heading = "Backward: δ of the last layer" if last else f"Backward: δ of layer {l}"
    return Scene({}, lights | lit(style.INK, "delta", l, it.delta[l])), working(heading, lines, matrices)


def _sum(it: Iteration, step: Step) -> Told:
    """One node's sum over the next layer, or with j = None all of them at once."""
    l, j, W, delta = step.l, step.j, it.net.W[step.l + 1], it.delta[step.l + 1]
    W_T = symbol("W", l + 1, transposed=True)
    if j is None:
        heading, edges = "Backward: those sums are the transpose", _all_edges(it.net, l + 1)
        lines = [
            math(f"{_by_a(l)} = {W_T} {symbol('δ', l + 1)}"),
            note(
                "Each sum ran down a column of W. Laid as rows, those columns are Wᵀ, and one product gives every sum. "
                "They are the edges of the forward pass, walked the other way."
            ),
        ]
    else:
        heading = f"Backward: layer {l}, node {j + 1}"
        edges = {(l + 1, k, j): number(w) for k, w in enumerate(W[:, j])}
        terms = " + ".join(tint(f"{tint(factor(w), 'loss')} × {factor(d, 3)}") for w, d in zip(W[:, j], delta))
        weight = tint(symbol("W", l + 1, f"<i>k</i>{j + 1}"), "loss")
        lines = [
            math(f"{_by_a(l, j + 1)} = Σ<sub><i>k</i></sub> {weight} {symbol('δ', l + 1, 'k')}"),
            numbers(f"{terms} {tint(f'= <b>{number(it.upstream[l][j], 3)}</b>')}"),
            note(f"Node {j + 1} feeds every node of layer {l + 1}. Its edges out are <b>column {j + 1}</b> of W."),
        ]
    so_far = EVERYTHING if j is None else np.s_[: j + 1]
    matrices = [
        matrix(symbol("W", l + 1), W, "loss", lit=None if j is None else np.s_[:, j]),
        "↷",
        matrix(W_T, W.T, "loss", lit=j, known=so_far),
        matrix(symbol("δ", l + 1), delta, lit=EVERYTHING, decimals=3),
        "=",
        matrix(_by_a(l), it.upstream[l], "loss", lit=j, known=so_far, decimals=3),
    ]
    lights = lit(style.INK, "delta", l + 1, delta) | lit(style.LOSS, "upstream", l, it.upstream[l], j)
    return Scene({}, lights, edges, style.LOSS, "backward"), working(heading, lines, matrices)


def _steepest(gradient: Array) -> tuple[int, int]:
    """The entry that serves as the example."""
    return divmod(int(np.abs(gradient).argmax()), len(gradient[0]))


def _nabla(letter: str, l: int) -> str:
    return tint(f"∇<sub><i>{letter}</i><sup>({l})</sup></sub>ℓ")


def _gradient(it: Iteration, step: Step) -> Told:
    l, gradient = step.l, it.grads.W[step.l]
    j, k = _steepest(gradient)
    a_T = tint(symbol("a", l - 1, transposed=True), "input")
    product = f"{factor(it.delta[l][j], 3)} × {tint(factor(it.a[l - 1][k]), 'input')}"
    lines = [
        math(f"{_nabla('W', l)} = {symbol('δ', l)} {a_T}, &ensp;{_nabla('b', l)} = {symbol('δ', l)}"),
        numbers(f"For j = {j + 1}, k = {k + 1}: {product} = <b>{number(gradient[j, k], 3)}</b>"),
        note("An edge's gradient is the δ at its head times the a at its tail."),
    ]
    matrices = [
        matrix(symbol("δ", l), it.delta[l], lit=j, decimals=3),
        matrix(a_T, it.a[l - 1][None], "input", lit=(0, k)),
        "=",
        matrix(_nabla("W", l), gradient, lit=(j, k), decimals=3),
    ]
    lights = lit(style.INPUT, "a", l - 1, it.a[l - 1], k) | lit(style.INK, "delta", l, it.delta[l], j)
    edges = _all_edges(it.net, l) | {(l, j, k): number(gradient[j, k], 3)}
    return Scene({}, lights, edges, style.INK), working(f"Gradients: layer {l}", lines, matrices)


def _update(it: Iteration, step: Step) -> Told:
    l, old, gradient = step.l, it.net.W[step.l], it.grads.W[step.l]
    new = old - it.tau * gradient  # as `it.after` has it, but also for a step that diverges
    j, k = _steepest(gradient)
    change = f"{number(old[j, k], 3)} − {it.tau:g} × {factor(gradient[j, k], 3)}"
    lines = [
        math(f"{symbol('W', l)} ← {symbol('W', l)} − τ {_nabla('W', l)}"),
        numbers(f"{change} = <b>{number(new[j, k], 3)}</b>"),
        note("The same goes for b. Weights may move only now, once every δ is formed."),
    ]
    matrices = [matrix("before", old, lit=(j, k), decimals=3), "→", matrix("after", new, lit=(j, k), decimals=3)]
    edges = _all_edges(it.net, l) | {(l, j, k): f"{number(old[j, k])} → {number(new[j, k])}"}
    return Scene({}, {}, edges, style.INK), working(f"Update: layer {l}", lines, matrices)


def _result(it: Iteration, step: Step) -> Told:
    if it.diverged:
        return Scene({}), working("The step was too long", [note(verdicts.diverged(it.tau, "here"), warning=True)], [])
    after = forward(it.after, it.x)
    values = forward_cells(after) | cells("y", step.l, it.y)
    if it.loss_after < it.loss:
        verdict = note("With the new weights, ŷ is nearer to y. <b>Next</b> starts another iteration from them.")
    elif it.loss_after > it.loss:
        verdict = note("The loss rose. The gradient holds only nearby, and this step overshot. Lower τ.", warning=True)
    else:
        verdict = note("Nothing changed, because the gradient is zero.", warning=True)
    lines = [math(f"ℓ: {number(it.loss, 3)} → <b>{number(it.loss_after, 3)}</b>"), verdict]
    matrices = [matrix("old <i>ŷ</i>", it.a[step.l]), "→", matrix("new <i>ŷ</i>", after.a[step.l]), ",", _y(it)]
    scene = Scene(values, lit(style.INK, "a", step.l, it.y))
    return scene, working(f"Iteration {it.t} is done", lines, matrices)


_TELLERS: dict[str, Callable[[Iteration, Step], Told]] = {
    "input": _input,
    "forward": _forward,
    "loss": _loss,
    "output_delta": _delta,
    "sum": _sum,
    "transpose": _sum,
    "hidden_delta": _delta,
    "gradient": _gradient,
    "update": _update,
    "result": _result,
}


def tell(it: Iteration, step: Step, known: Mapping[Cell, float]) -> Told:
    """The step's scene and its working. The scene holds the `known` numbers, unless the step brings its own."""
    scene, text = _TELLERS[step.kind](it, step)
    return replace(scene, values=scene.values or known), text
