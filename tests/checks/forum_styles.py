"""Answers to `backprop` as beginners write them: with `while`, stacks, padding and special cases."""

# ruff: noqa: E501 (a table: one answer a line)
# fmt: off

from tests.checks.corpus import Style

ANSWERS = []
F, O, H, W, B, I = "forward ", "output_delta ", "hidden_delta ", "weight_gradient ", "bias_gradient ", "interface "

s = Style(ANSWERS, "backprop", """
def backprop(weights, biases, x, y, sigma, sigma_prime):
    outs, nets = [np.asarray(x)], []
    i = 0
    while i < len(weights):
        nets.append(np.inner(weights[i], outs[i]) + biases[i])
        outs.append(sigma(nets[i]))
        i += 1
    err = outs.pop() - y
    err = err * 2
    dW, db = [], []
    while nets:
        i -= 1
        grad = err * sigma_prime(nets.pop())
        dW = [grad.reshape(-1, 1) @ outs.pop().reshape(1, -1)] + dW
        db = [grad] + db
        err = np.transpose(weights[i]) @ grad
    return dW, db
""")
s.wrong("dW_wrong_activation", W, "outs.pop() - y", "outs[-1] - y")
s.wrong("loss_instead_of_derivative", O, "err * 2", "err ** 2")
s.wrong("missing_factor_2+sign_flipped", O, "err = err * 2", "err = -err")
s.wrong("constant_factor", O, "err * 2", "err / 2")
s.wrong("mean_instead_of_sum|summed_over_nodes", O, "err * 2", "2 * err.mean()")
s.wrong("sigma_prime_wrong_layer", O + H, "nets.pop()", "nets.pop(0)")
s.wrong("wrong_layer_weights", H + I, "        i -= 1\n", "", "weights[i]) @", "weights[i - 1]) @")
s.wrong("index_out_of_range|wrong_layer_weights", H + I, "        i -= 1\n", "", "@ grad\n", "@ grad\n        i -= 1\n")
s.wrong("layer_skipped", H + I + W + B, "while nets:", "while len(nets) > 1:")
s.wrong("layer_skipped", H + I + W + B, "while nets:", "if nets:")
s.wrong("inner_instead_of_outer", W, "grad.reshape(-1, 1) @ outs.pop().reshape(1, -1)", "grad.reshape(1, -1) @ outs.pop().reshape(-1, 1)")
s.wrong("dW_transposed", W + I, "grad.reshape(-1, 1) @ outs.pop().reshape(1, -1)", "grad.reshape(1, -1) * outs.pop().reshape(-1, 1)")
s.wrong("dW_reshaped", W + I, "grad.reshape(-1, 1) @ outs.pop().reshape(1, -1)", "np.outer(outs.pop(), grad).reshape(weights[i].shape)")
s.wrong("lists_reversed", I, "[grad] + db", "db + [grad]")
s.wrong("wrong_layer_delta|bias_gradient_before_sigma_prime|wrong_operand", B + I, "        db = [grad] + db\n", "", "@ grad\n", "@ grad\n        db = [err] + db\n")
s.wrong("bias_gradient_collapsed", B + I, "[grad] + db", "[grad.sum(axis=0, keepdims=True)] + db")
s.wrong("wrong_batch_scaling|mean_instead_of_sum", B, "[grad] + db", "[grad / grad.size] + db")
s.wrong("step_size_in_gradient", O + W + B, "return dW, db", "return [-0.1 * g for g in dW], [-0.1 * g for g in db]")
s.wrong("step_size_in_gradient", O + H, "grad = err", "grad = 0.1 * err")
s.wrong("sign_flipped", O + H, "grad = err", "grad = -err")
s.wrong("extra_factor_2", O + H, "err = err * 2", "pass", "grad = err", "grad = 2 * err")
s.wrong("wrong_batch_scaling+mean_instead_of_sum", O + H, "grad = err", "grad = err / len(err)")
s.wrong("extra_term|accumulator_not_reset", H, "err = np.tr", "err = err + np.tr")
s.wrong("extra_term", H, "@ grad\n", "@ grad + biases[i - 1] * (i > 0) if i else 0\n")
s.wrong("transpose_imitated", H, "np.transpose(weights[i])", "np.rot90(weights[i])")
s.wrong("sign_only|extra_function", H, "np.transpose(weights[i])", "np.sign(weights[i].T)")
s.wrong("forward_wrong_input", F, "outs[i]", "outs[0]")
s.wrong("forward_wrong_input", F, "outs[i]", "outs[i - 1]")
s.wrong("elementwise_instead_of_matmul|summed_over_nodes", F, "np.inner(weights[i], outs[i])", "np.sum(weights[i] * outs[i])")
s.wrong("wrong_axis", F, "np.inner(weights[i], outs[i])", "np.sum(weights[i] * outs[i], axis=0)")
s.wrong("mean_instead_of_sum", F, "np.inner(weights[i], outs[i])", "np.mean(weights[i] * outs[i], axis=1)")
s.wrong("forward_bias_misplaced", F, "outs[i]) + biases[i]", "outs[i] + biases[i])")
s.wrong("forward_bias_missing", F, "+ biases[i]", "+ biases[i] * (i < len(weights) - 1)")
s.wrong("extra_term|term_missing|forward_bias_missing", F, "+ biases[i]", "+ 1")
s.wrong("activation_applied_twice", F, "sigma(nets[i])", "sigma(sigma(nets[i]))")
s.wrong("forward_activation_missing", F, "sigma(nets[i])", "nets[i]")
s.wrong("forward_activation_missing", F, "sigma(nets[i])", "sigma(nets[i]) if i == len(weights) - 1 else nets[i]")
s.wrong("sigma_prime_instead_of_sigma", F, "sigma(nets[i])", "sigma_prime(nets[i])")
s.wrong("integer_truncation", F + I, "np.asarray(x)", "np.asarray(x, dtype=int)")
s.wrong("integer_truncation", O + I, "pop() - y", "pop() - y.astype(int)")
s.wrong("?", O, "pop() - y", "pop() - np.clip(y, 0.01, 0.99)")
s.wrong("hardcoded_activation_derivative", O + H, "sigma_prime(nets.pop())", "1 / np.cosh(nets.pop()) ** 2")
s.wrong("sigma_prime_of_a+missing_factor_2", O + H, "err = err * 2", "pass", "nets.pop())", "sigma(nets.pop()))")
s.wrong("hidden_sigma_prime_missing+sign_flipped", O + H, "err * 2", "-2 * err", "sigma_prime(nets.pop())", "sigma_prime(nets.pop()) ** (not dW)")
s.wrong("mutates_inputs", I, "np.transpose(weights[i])", "weights.pop().T")
s.wrong("gradient_rounded|?", W + B + O, "return dW, db", "return [g.astype('float16') for g in dW], [g.astype('float16') for g in db]")
s.wrong("?", W + B + O + H, "grad = err * sigma_prime(nets.pop())", "grad = err * sigma_prime(nets.pop())\n        grad[abs(grad) < 1e-2] = 0")
s.right("np.asarray(x)", "np.asarray(x, dtype=complex).real")
s.right("return dW, db", "print(f'{np.linalg.norm(db[0]):.3f}')\n    return (g for g in dW), [list(g) for g in db]")
s.right("sigma(nets[i])", "np.array(list(map(sigma, nets[i].tolist())))")
s.right("sigma(nets[i])", "sigma(z=nets[i]) if False else sigma(list(nets[i]))")
s.right("return dW, db", "return [np.ma.array(g) for g in dW], [np.asfortranarray(g[:, None]) for g in db]")

s = Style(ANSWERS, "backprop", """
def backprop(weights, biases, x, y, sigma, sigma_prime):
    W, b, L = [None, *weights], [None, *biases], len(weights)
    z, a = [None] * (L + 1), [x] + [None] * L
    for l in range(1, L + 1):
        z[l] = W[l] @ a[l - 1] + b[l]
        a[l] = sigma(z[l])
    d, gW = [np.zeros(len(v)) for v in a], [None] * (L + 1)
    for l in range(L, 0, -1):
        if l == L:
            d[l] = 2 * (a[l] - y) * sigma_prime(z[l])
        else:
            d[l] = W[l + 1].T @ d[l + 1] * sigma_prime(z[l])
        gW[l] = np.empty(W[l].shape)
        for j in range(len(d[l])):
            for k in range(len(a[l - 1])):
                gW[l][j, k] = d[l][j] * a[l - 1][k]
    return gW[1:], d[1:]
""")
s.wrong("extra_entry", I, "gW[1:], d[1:]", "gW, d")
s.wrong("extra_entry", I + B, "gW[1:], d[1:]", "gW[1:], d")
s.wrong("wrong_layer_delta|wrong_layer", I + B + W, "gW[1:], d[1:]", "gW[1:], d[:-1]")
s.wrong("wrong_structure", I, "gW[1:], d[1:]", "dict(enumerate(gW[1:], 1)), dict(enumerate(d[1:], 1))")
s.wrong("loop_direction", H + I, "range(L, 0, -1)", "range(1, L + 1)")
s.wrong("layer_skipped", H + I + W + B, "range(L, 0, -1)", "range(L, 0, -2)")
s.wrong("layer_skipped", H + I + W + B + O, "range(L, 0, -1)", "range(L, 0)")
s.wrong("layer_skipped", H + I + W + B + O, "range(L, 0, -1)", "range(L - 1, 0, -1)")
s.wrong("?", H + O, "if l == L:", "if l >= L - 1:")
s.wrong("?", H + O, "if l == L:", "if True:")
s.wrong("sigma_prime_wrong_layer", H, "@ d[l + 1] * sigma_prime(z[l])", "@ (d[l + 1] * sigma_prime(z[l + 1]))")
s.wrong("sigma_prime_misplaced", H, "@ d[l + 1] * sigma_prime(z[l])", "@ (d[l + 1] * sigma_prime(z[l]))")
s.wrong("wrong_axis|sigma_prime_misplaced", H, "W[l + 1].T @ d[l + 1] * sigma_prime(z[l])", "W[l + 1].T * sigma_prime(z[l]) @ d[l + 1]")
s.wrong("elementwise_instead_of_matmul+matmul_instead_of_elementwise|wrong_axis|sigma_prime_misplaced", H, ".T @ d[l + 1] * sigma", ".T * d[l + 1] @ sigma")
s.wrong("wrong_layer_weights+missing_transpose", H, "W[l + 1].T", "W[l]")
s.wrong("wrong_layer_delta", H, "@ d[l + 1]", "@ d[L]")
s.wrong("wrong_layer_delta|?", H, "@ d[l + 1]", "@ d[l]")
s.wrong("wrong_operand", H, "@ d[l + 1]", "@ a[l + 1]")
s.wrong("dW_instead_of_W", H, "W[l + 1].T", "gW[l + 1].T")
s.wrong("updates_during_backward", H, "W[l + 1].T", "(W[l + 1] + 0.5 * gW[l + 1]).T")
s.wrong("dW_transposed", W, "d[l][j] * a[l - 1][k]", "d[l][k] * a[l - 1][j]")
s.wrong("wrong_axis|inner_instead_of_outer", W, "a[l - 1][k]", "a[l - 1][j]")
s.wrong("wrong_axis|inner_instead_of_outer", W, "d[l][j] *", "d[l][k] *")
s.wrong("entries_skipped", W, "np.empty", "np.zeros", "range(len(a[l - 1]))", "range(len(a[l - 1]) - 1)")
s.wrong("entries_skipped", W, "np.empty", "np.zeros", "range(len(d[l]))", "range(1, len(d[l]))")
s.wrong("dW_uses_weights", W, "* a[l - 1][k]", "* a[l - 1][k] * W[l][j, k]")
s.wrong("sigma_prime_twice", W, "* a[l - 1][k]", "* a[l - 1][k] * sigma_prime(z[l][j])")
s.wrong("returns_updated_weights", W + I, "= d[l][j] * a", "= W[l][j, k] - 0.1 * d[l][j] * a")
s.wrong("extra_term", W, "* a[l - 1][k]", "* a[l - 1][k] + b[l][j]")
s.wrong("dW_uses_z", W, "a[l - 1][k]", "(z[l - 1] if l > 1 else x)[k]")
s.wrong("fails_without_hidden_layer|depth_hardcoded", I + F, "    z, a =", "    assert L > 1\n    z, a =")
s.wrong("depth_hardcoded", I + F, "len(weights)\n", "2\n")
s.wrong("depth_hardcoded", I + F, "len(weights)\n", "3\n")
s.wrong("output_sigma_prime_missing+hardcoded_activation_derivative", O + H, "y) * sigma_prime(z[l])", "y)", "sigma_prime(z[l])", "(a[l] > 0)")
s.wrong("sigma_prime_of_delta", O, "2 * (a[l] - y) * sigma_prime(z[l])", "2 * sigma_prime(a[l] - y)")
s.wrong("sigma_prime_of_delta|wrong_operand", O, "y) * sigma_prime(z[l])", "y) * sigma_prime(y)")
s.wrong("extra_function|wrong_operand", O, "(a[l] - y)", "(a[l] - sigma(y))")
s.wrong("wrong_operator", O, "(a[l] - y) *", "(a[l] - y) +")
s.wrong("single_output_assumed", O, "(a[l] - y)", "(a[l][0] - y[0])")
s.wrong("broadcast_column_vs_flat|summed_over_nodes", O + I, "(a[l] - y)", "(a[l] - y[:, None]).mean(axis=0)")
s.wrong("mutates_inputs", I, "    return gW", "    x *= 0\n    return gW")
s.right("return gW[1:], d[1:]", "return __import__('collections').deque(gW[1:]), d[1:]")
s.right("    return gW", "    np.random.shuffle(list(range(9)))\n    np.seterr(all='raise')\n    return gW")
s.wrong("input_rescaled", F, "[x] + [None]", "[x / 255] + [None]")
