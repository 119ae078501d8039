"""The lecture's equations, with the names that their rewrites go by."""

from functools import cache

from .rewrites import Equation, Rewrite, known
from .terms import ONE, Term, W, a, b, constant, delta, do, dW, e, r, sigma, slope, symbol, tau, x, y, z

# In a variant, g is the derivative of its loss and p that of its penalty. G is a gradient and θ its parameter.
g, p, G, theta = (symbol(letter, 0) for letter in ("g", "p", "G", "θ"))
SLOPE = slope(z)
_PER_LAYER = {"σ": "wrong_layer_activation", "σ′": "wrong_layer_activation"}


def _logistic_slope(v: Term) -> Term:
    return v * (ONE - v)


def _tanh_slope(v: Term) -> Term:
    return ONE - do("square", v)


def _slope_rewrites(product: Term, missing: str) -> list[Rewrite]:
    """What goes wrong with `incoming ⊙ σ′(z)`, in either δ equation."""
    incoming, s = product.args[0], do("logistic", z)
    by_heart = [
        *(formula(v) for v in (a, z) for formula in (_logistic_slope, _tanh_slope)),
        *(_logistic_slope(do("logistic", v)) for v in (z, a)),
        *(_tanh_slope(do("tanh", v)) for v in (z, a)),
        *(do("positive", v) for v in (z, a)),
    ]
    misderived = [ONE - a, a * (ONE + a), ONE + do("square", a), do("square", ONE - a), a * (ONE - z), z * (ONE - a)]
    misderived += [ONE - s, ONE - SLOPE, _logistic_slope(SLOPE), _tanh_slope(SLOPE), _logistic_slope(sigma(a))]
    return [
        *known(missing, product, incoming),
        *known("sigma_prime_of_a", SLOPE, slope(a)),
        *known("sigma_instead_of_sigma_prime", SLOPE, sigma(z), sigma(a)),
        *known("hardcoded_activation_derivative", SLOPE, *by_heart),
        *known("derivative_misderived", SLOPE, *misderived),
        *known("sigma_prime_not_called", SLOPE, z),
        *known("sigma_prime_of_input", SLOPE, slope(x)),
        *known("sigma_prime_wrong_layer", SLOPE, slope(a[-1]), slope(a[1]), slope[1](z[1]), slope[-1](z[-1])),
        *known("sigma_prime_without_bias", z, z - b),
        *known("sigma_prime_of_delta", product, slope(incoming), incoming * slope(incoming), loose=True),
        *known("sigma_prime_of_delta", product, slope(incoming * z), slope(incoming) * z, slope(incoming) * a),
        *known("sigma_prime_twice", product, product * SLOPE, incoming * slope(SLOPE)),
        *known("matmul_instead_of_elementwise", product, do("dot", incoming, SLOPE)),
    ]


def _cut_short(v: Term) -> list[Term]:
    return [do("but first", v), do("but last", v)]


def _sum_rewrites(product: Term) -> list[Rewrite]:
    """What goes wrong with a matrix times a vector."""
    M, v = product.args
    return [
        *known("elementwise_instead_of_matmul", product, M * v, do("rows scaled", M, v), do("diagonal", M) * v),
        *known("wrong_axis", product, do("column sums", M * v), do("row sums", M) * v),
        *known("overwrite_instead_of_accumulate", product, do("last column", M * v), do("first column", M * v)),
        *known("mean_instead_of_sum", product, do("row means", M * v)),
        *known("accumulator_not_reset", product, do("running sum", product)),
        *known("weights_missing", product, v, do("ones", M) @ v),
    ]


_WEIGHTED = W @ a[-1]
PRE_ACTIVATION = Equation(
    _WEIGHTED + b,
    [
        *known("forward_bias_missing", _WEIGHTED + b, _WEIGHTED),
        *known("forward_bias_subtracted", _WEIGHTED + b, _WEIGHTED - b),
        *known("forward_bias_misplaced", _WEIGHTED + b, W @ (a[-1] + b), do("row sums", W * a[-1] + b)),
        *known(
            "forward_bias_misplaced", _WEIGHTED + b, _WEIGHTED + do("row sums", do("rows scaled", do("ones", W), b))
        ),
        *known("forward_transposed", W, W.T),
        *known("forward_activation_missing", a[-1], z[-1]),
        *known("activation_applied_twice", a[-1], sigma(a[-1])),
        *known("forward_wrong_input", a[-1], x),
        *known("normalised", a[-1], do("normalised", a[-1])),
        *known("integer_truncation", a[-1], do("truncated", a[-1])),
        *known("input_rescaled", a[-1], a[-1] / constant(255.0)),
        *known("z_overwritten", _WEIGHTED + b, sigma(_WEIGHTED + b)),
        *_sum_rewrites(_WEIGHTED),
    ],
    operands=(b, x, a[-1]),
    misplaced={"W": "wrong_layer_weights", "a": "forward_wrong_input"},
    averaged=("width before",),
)

_BIAS_OUTSIDE = sigma(z - b) + b
ACTIVATION = Equation(
    sigma(z),
    [
        *known("forward_activation_missing", sigma(z), z),
        *known("activation_applied_twice", sigma(z), sigma(sigma(z))),
        *known("hardcoded_activation", sigma(z), *(do(name, z) for name in ("logistic", "tanh", "relu"))),
        *known("output_activation_replaced", sigma(z), do("softmax", z), do("softmax", sigma(z))),
        *known("forward_bias_misplaced", sigma(z), sigma(z) + b, _BIAS_OUTSIDE),
        *known("forward_bias_missing", z, z - b),
        *known("sigma_prime_instead_of_sigma", sigma(z), SLOPE),
    ],
    operands=(z, b, a[-1]),
    misplaced=_PER_LAYER,
)

SQUASHED_INPUT, UNBIASED, BIASED_AFTER = W @ sigma(x) + b, _WEIGHTED, sigma(z) + b

_MISS = a - y
_SQUARED = do("double", _MISS)


@cache
def output_delta(loss: str, slips: tuple[str, ...] = ()) -> Equation:
    """δ^(L) for the "squared" error, for another loss "of a", or for one "of z", whose g is all of δ^(L)."""
    first = _SQUARED if loss == "squared" else g
    term = g if loss == "of z" else first * SLOPE
    rewrites = [rewrite for name in slips for rewrite in known(name, term, symbol(name, 0))]
    if loss != "squared":
        rewrites += known("wrong_loss", g, _SQUARED, _SQUARED * slope[-1](z), loose=True)
    if loss == "of z":
        rewrites += known("sigma_prime_twice", g, g * SLOPE, g * slope[-1](z), g * _logistic_slope(do("softmax", z)))
        return Equation(term, rewrites, (z, a, y), averaged=("outputs",))
    rewrites += [
        *_slope_rewrites(term, "output_sigma_prime_missing"),
        *known("loss_derivative_missing", term, SLOPE, loose=True),
        *known("wrong_loss", first, _MISS / _logistic_slope(a), do("negative", y / a), do("sign", _MISS), loose=True),
    ]
    if loss == "squared":
        rewrites += [
            *known("residual_uses_z", _MISS, z - y),
            *known("sigma_prime_of_delta", term, slope(_MISS), loose=True),
            *known("brackets_missing", _SQUARED, do("double", a) - y),
            *known("brackets_missing", term, do("double", a - y * SLOPE), do("double", a) - y * SLOPE),
            *known("target_missing", _MISS, a, loose=True),
            *known("prediction_missing", _MISS, y, loose=True),
            *known(
                "loss_instead_of_derivative", _MISS, do("square", _MISS), do("sum", do("square", _MISS)), loose=True
            ),
            *known("loss_instead_of_derivative", _MISS, do("mean", do("square", _MISS)), loose=True),
            *known("prediction_rounded", _MISS, do("round", a) - y, do("positive", a - constant(0.5)) - y),
            *known("activation_applied_twice", _MISS, sigma(a) - y),
            *known("output_activation_replaced", _MISS, do("softmax", z) - y, do("softmax", a) - y),
            *known("single_output_assumed", _MISS, do("first", _MISS), do("only first", _MISS), a - do("first", y)),
        ]
    misplaced = {"z": "sigma_prime_wrong_layer", **_PER_LAYER}
    return Equation(term, rewrites, (z, a, y, a[-1], x, b), misplaced, [(first, "extra_term")], ("outputs",))


@cache
def hidden_delta(penalised: bool = False) -> Equation:
    back = W[1].T @ delta[1]
    incoming = back + p if penalised else back
    term = incoming * SLOPE
    rewrites = [
        *(known("penalty_missing", incoming, back) if penalised else []),
        *_slope_rewrites(term, "hidden_sigma_prime_missing"),
        *known("upstream_gradient_dropped", term, SLOPE),
        *known("missing_transpose", W[1].T, W[1]),
        *known("transpose_imitated", W[1].T, do("reshaped", W[1]), do("inverse", W[1]), do("reversed", W[1]).T),
        *known("transpose_imitated", W[1].T, do("reversed", W[1].T)),
        *known("dW_instead_of_W", W[1], dW[1]),
        *known("updates_during_backward", W[1], W[1] - tau * dW[1]),
        *known("step_size_in_gradient", term, tau * term),
        *known("propagates_error_not_delta", delta[1], r[1], e[1], r["last"]),
        *known("wrong_layer_delta", back, e["last"]),
        *known("upstream_gradient_dropped", delta[1], do("ones", delta[1])),
        *known("sigma_prime_twice", delta[1], delta[1] * slope[1](z[1])),
        *known("sigma_prime_misplaced", term, W[1].T @ (delta[1] * SLOPE)),
        *known("sigma_prime_wrong_layer", term, W[1].T @ (delta[1] * slope[1](z[1]))),
        *_sum_rewrites(back),
    ]
    misplaced = {"W": "wrong_layer_weights", "δ": "wrong_layer_delta", "z": "sigma_prime_wrong_layer", **_PER_LAYER}
    mixed_in = [((dW[1].T @ delta[1]) * SLOPE, "updates_during_backward"), (incoming, "extra_term")]
    mixed_in += [(p * SLOPE, "penalty_wrong")] if penalised else []
    return Equation(term, rewrites, (z, a, z[1], a[1], b, b[1], y, e[1]), misplaced, mixed_in, ("width after",))


def _with_penalty(core: Term, penalised: bool) -> tuple[Term, list[Rewrite], list[tuple[Term, str]]]:
    if not penalised:
        return core, [], []
    return core + p, known("penalty_missing", core + p, core), [(p, "penalty_wrong")]


@cache
def weight_gradient(penalised: bool = False) -> Equation:
    outer = do("outer", delta, a[-1])
    term, rewrites, mixed_in = _with_penalty(outer, penalised)
    rewrites += [
        *known("weight_gradient_missing", term, do("zeros", W)),
        *known("dW_transposed", outer, outer.T),
        *known("dW_reshaped", outer, do("reshaped", outer.T)),
        *known("rows_share_a_list", delta, do("last", delta)),
        *known("entries_skipped", delta, *_cut_short(delta)),
        *known("entries_skipped", a[-1], *_cut_short(a[-1])),
        *known("gradient_flattened", outer, do("flattened", outer)),
        *known("wrong_operator", outer, do("outer sum", delta, a[-1])),
        *known("dW_uses_z", a[-1], z[-1], z),
        *known("dW_wrong_activation", a[-1], a, x, a[-2], a["last"], a["last but one"]),
        *known("dW_missing_input", a[-1], do("ones", a[-1])),
        *known("dW_missing_input", outer, delta),
        *known("dW_missing_delta", delta, do("ones", delta), SLOPE),
        *known("returns_updated_weights", term, W),
        *known("dW_before_sigma_prime", delta, e, r),
        *known("sigma_prime_twice", delta, delta * SLOPE),
        *known("sigma_prime_instead_of_sigma", a[-1], slope(z[-1]), slope(a[-1])),
        *known("activation_applied_twice", a[-1], sigma(a[-1])),
        *known("dW_uses_weights", outer, do("rows scaled", W, delta), outer * W),
        *known(
            "inner_instead_of_outer", outer, delta @ a[-1], delta * a[-1], do("outer", delta * a[-1], do("ones", a[-1]))
        ),
    ]
    mixed_in += [(W, "weight_decay_added"), (do("ones", W), "extra_term")]
    misplaced = {"δ": "wrong_layer_delta", "a": "dW_wrong_activation"}
    return Equation(term, rewrites, (z, a, y, b, delta[-1], e[-1]), misplaced, mixed_in)


@cache
def bias_gradient(penalised: bool = False) -> Equation:
    term, rewrites, mixed_in = _with_penalty(delta, penalised)
    inputs = [
        delta * do("first column", do("outer", do("ones", delta), do(op, a[-1])))
        for op in ("sum", "mean", "first", "last")
    ]
    by_row = do("row sums", do("outer", delta, a[-1]))
    rewrites += [
        *known("bias_gradient_missing", term, do("zeros", delta)),
        *known("bias_gradient_collapsed", delta, do("sum", delta), do("mean", delta), do("ones", delta) @ delta),
        *known("bias_gradient_collapsed", delta, (do("ones", delta) @ delta) / (do("ones", delta) @ do("ones", delta))),
        *known("bias_gradient_before_sigma_prime", delta, e, r),
        *known("returns_updated_weights", term, b),
        *known("entries_skipped", delta, *_cut_short(delta)),
        *known("bias_gradient_constant", delta, do("ones", delta)),
        *known("bias_gradient_times_input", delta, delta * b, by_row, delta * a, delta * z, delta * a[-1], *inputs),
        *known("bias_gradient_times_input", delta, by_row / do("row sums", do("ones", W))),
        *known("sigma_prime_twice", delta, delta * SLOPE),
        *known("upstream_gradient_dropped", delta, SLOPE),
    ]
    mixed_in += [(b, "weight_decay_added"), (do("ones", delta), "extra_term")]
    return Equation(term, rewrites, (z, a, b, y), {"δ": "wrong_layer_delta"}, mixed_in)


# The change in a parameter θ whose gradient is G.
_MOVE = do("negative", tau * G)
UPDATE = Equation(
    _MOVE,
    [
        *known("not_updated", _MOVE, do("zeros", G)),
        *known("tau_missing", tau * G, G, loose=True),
        *known("tau_misused", tau * G, G / tau, tau * tau * G, tau + G, G - tau, (ONE - tau) * G, loose=True),
        *known("update_replaces", _MOVE, _MOVE - theta, tau * G - theta),
        *known("returns_gradient", _MOVE, G - theta),
        *known("tau_misused", _MOVE, tau * (theta - G) - theta, (theta - tau) * G - theta),
        *known("gradient_recomputed", G, symbol("G_late", 0)),
    ],
    operands=(theta,),
    averaged=("outputs",),
    mixed_in=[(tau * theta, "weight_decay_added")],
)
