"""Mechanical mutants of a function: every single change of an operator, constant, name or transpose."""

import ast
import copy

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
