"""Mechanical mutants of a function: every single change of an operator, constant, name or transpose."""

import ast
import copy

import numpy as np

import backprop_course as bp
from tests.checks.corpus import Answer

_OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add, ast.MatMult, ast.Div],
    ast.MatMult: [ast.Mult],
    ast.Div: [ast.Mult],
    ast.Pow: [ast.Mult],
}


def _replacements(node, names):
    if isinstance(node, ast.BinOp):
        yield from (ast.BinOp(node.left, op(), node.right) for op in _OPERATORS.get(type(node.op), ()))
        yield from (node.left, node.right)
        if isinstance(node.op, (ast.Sub, ast.MatMult, ast.Div)):
            yield ast.BinOp(node.right, node.op, node.left)
    elif isinstance(node, ast.UnaryOp):
        yield node.operand
    elif isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield from (ast.Constant(node.value + change) for change in (1, -1))
    elif isinstance(node, ast.Attribute) and node.attr == "T":
        yield node.value
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in names:
        yield from (ast.Name(name, ast.Load()) for name in names if name != node.id)
    elif isinstance(node, ast.Call) and len(node.args) == 1:
        yield node.args[0]
    elif isinstance(node, ast.Call) and len(node.args) == 2:
        yield ast.Call(node.func, node.args[::-1], node.keywords)


def mutants(source):
    """Each mutant's source, and the number of the line of `source` that was changed."""
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    stored = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    names = list(dict.fromkeys([node.arg for node in nodes if isinstance(node, ast.arg)] + stored))
    for node in nodes:
        for replacement in _replacements(node, names):
            # deepcopy takes the replacement for a copy of the node that it has made already.
            yield ast.unparse(copy.deepcopy(tree, {id(node): replacement})), node.lineno


# Each line that holds an equation ends in the steps that a change to it may be blamed on.
BACKPROP = """
def backprop(weights, biases, x, y, sigma, sigma_prime):
    L, z, a = len(weights), {}, {0: x}
    for l in range(1, L + 1):
        z[l] = weights[l - 1] @ a[l - 1] + biases[l - 1]  # forward
        a[l] = sigma(z[l])  # forward
    delta = {L: 2 * (a[L] - y) * sigma_prime(z[L])}  # output_delta
    for l in range(L - 1, 0, -1):
        delta[l] = (weights[l].T @ delta[l + 1]) * sigma_prime(z[l])  # hidden_delta
    return (
        [np.outer(delta[l], a[l - 1]) for l in sorted(z)],  # weight_gradient
        [delta[l] for l in sorted(z)],  # bias_gradient
    )
"""


def backprop_mutants():
    """Each mutant of an equation in BACKPROP that runs on equal widths and gives other numbers than the library."""
    lines = BACKPROP.splitlines()
    for source, line in mutants(BACKPROP):
        scope = {"np": np}
        exec(source, scope)
        if (step := lines[line - 1].partition("# ")[2]) and _is_wrong(scope["backprop"]):
            yield Answer("backprop", source, scope["backprop"], "?", (step,))


def _is_wrong(function):
    rng = np.random.default_rng(0)
    net = bp.Network(rng.normal(size=(4, 3, 3)), rng.normal(size=(4, 3)), "tanh")
    x, y = rng.normal(size=(2, 3))
    truth, tanh = bp.backprop(net, x, y), bp.ACTIVATIONS["tanh"]
    try:
        with np.errstate(all="ignore"):
            got = function(list(net.weights), list(net.biases), x, y, tanh.function, tanh.derivative)
            weights, biases = (np.array(part, dtype=float) for part in got)
    except (ArithmeticError, AttributeError, LookupError, NameError, TypeError, ValueError):
        return False
    if weights.shape != (4, 3, 3) or biases.shape != (4, 3):
        return False
    return not (np.allclose(weights, truth.weights) and np.allclose(biases, truth.biases))
