"""Every mistake that has a name: its short title, what a student is told, and where to reread.

A hint says what was seen and asks the question that leads on. It never gives the equation.
"""

# A table, with one mistake a line.
# ruff: noqa: E501

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from . import lessons
from .lessons import Lesson


@dataclass(frozen=True)
class Mistake:
    title: str
    hint: str
    lesson: Lesson


def _taught_in(lesson: Lesson, /, **mistakes: tuple[str, str]) -> dict[str, Mistake]:
    return {name: Mistake(title, hint, lesson) for name, (title, hint) in mistakes.items()}


# fmt: off
_ACTIVATIONS = _taught_in(
    lessons.FOUR_ACTIVATIONS,
    formula_slip=("A slip in the formula", "Compare yours with the definition, symbol by symbol."),
    derivative_misderived=("σ′ mis-derived", "Differentiate again, one rule at a time, and check your brackets."),
    other_activation=("Another activation's formula", "These are the values for a different activation."),
    sigma_prime_instead_of_sigma=("σ′ in place of σ", "You seem to use the slope of σ where its value is wanted."),
    scalar_only=("Works on one number only", "It works for a single number, but z is an array. `if`, `max` and `math` take one number; NumPy's functions act on every entry."),
    kink_value=("No subgradient at the kink", "At a kink, any value between the slopes on its two sides will do. Yours is outside them."),
) | _taught_in(
    lessons.SLOPE_AT_Z,
    derivative_in_terms_of_a=("σ′ written for a, given z", "Your formula would be right if its argument were a = σ(z). It is given z."),
)

_FORWARD = _taught_in(
    lessons.ONE_LAYER,
    forward_bias_missing=("Bias left out of z", "The bias seems to play no part in z."),
    forward_bias_misplaced=("Bias in the wrong place", "The bias seems to enter at the wrong moment. What exactly goes into a node?"),
    forward_bias_subtracted=("Bias subtracted", "You seem to subtract the bias. It is the weight on a constant +1."),
    forward_activation_missing=("σ left out of the forward pass", "z seems to be passed on without going through σ."),
    output_activation_missing=("σ left out at the output", "The last layer's z seems not to go through σ. In this course σ acts at the output too."),
    output_activation_replaced=("Another function at the output", "The last layer seems to apply something other than the σ that you are given."),
    activation_applied_twice=("σ applied twice", "σ seems to be applied to something that has been through σ already."),
    activation_on_input=("σ applied to x", "x seems to go through σ. The input layer has no activation."),
    hardcoded_activation=("σ hard-wired", "You seem to use one particular activation, whatever `sigma` is passed in."),
    input_rescaled=("x rescaled", "You seem to rescale x. Use it as it is given."),
    sigma_at_output=("σ applied at the output", "You pass the last z to `sigma`. In this exercise σ is for the hidden layers only."),
    forward_wrong_input=("A layer fed the wrong input", "A layer seems to be fed something other than the output of the layer just before it."),
    z_overwritten=("z and a confused", "What you store as z has been through σ already. The backward pass needs z itself."),
) | _taught_in(
    lessons.SHAPES,
    forward_transposed=("W transposed in the forward pass", "You seem to use the rows of W as its columns. Which index of W_jk is the node that the weight goes into?"),
    broadcast_column_vs_flat=("A column met a flat array", "A column, of shape (n, 1), seems to meet a flat array or a row, and NumPy broadcasts the pair to n × n. Keep all your vectors in one form."),
    width_one_axis_lost=("An axis of length 1 lost", "This happens only when a layer has a single node. Does something, such as `squeeze`, drop an axis of length 1?"),
    assumes_equal_widths=("Layers assumed equally wide", "It works only when the layers are equally wide. Arrays of different shapes belong in a list, and each has its own size."),
    single_output_assumed=("One output assumed", "You seem to allow for one output only. The loss has a term for each of them."),
    elementwise_instead_of_matmul=("`*` for a matrix product", "You seem to multiply by the weights entry by entry, with `*`. Each node needs a sum over the nodes that it is joined to."),
    wrong_axis=("Summed along the wrong axis", "The weights and the vector seem to be paired or summed along the wrong axis. Check which index goes with which."),
)

_DELTAS = _taught_in(
    lessons.LAST_LAYER,
    missing_factor_2=("The 2 is lost", "A factor of 2 is missing. The loss in this course has no ½."),
    extra_factor_2=("A 2 too many", "There is a factor of 2 too many. How often does the 2 enter the chain rule?"),
    sign_flipped=("Sign flipped", "The sign is the wrong way round."),
    mean_instead_of_sum=("A mean for a sum", "You seem to average over the nodes where they should be summed."),
    wrong_batch_scaling=("Divided by a count", "There is one sample here, and nothing to average over."),
    loss_derivative_missing=("The loss's factor left out", "The loss seems to play no part: this is the derivative of the output, not of ℓ."),
    loss_instead_of_derivative=("The loss for its derivative", "You seem to use the squared error itself where its derivative is wanted."),
    wrong_loss=("Another loss differentiated", "This is the gradient of a different loss from the one in the task."),
    residual_uses_z=("z compared with y", "You seem to compare z with the target. Which quantity is the prediction ŷ?"),
    target_missing=("The target left out", "The target y seems to play no part."),
    prediction_missing=("The prediction left out", "The prediction seems to play no part in the loss's factor."),
    prediction_rounded=("The prediction rounded", "You seem to turn ŷ into a label before comparing it with y. The loss takes ŷ as it is."),
    output_sigma_prime_missing=("σ′ left out at the output", "The slope of σ seems to be missing. ŷ comes out of σ, so the chain rule has to pass through it."),
) | _taught_in(
    lessons.LAYER_BEFORE,
    hidden_sigma_prime_missing=("σ′ left out in hidden layers", "The slope of σ seems to be missing: you have ∂ℓ/∂a, and δ is ∂ℓ/∂z."),
    sigma_prime_of_a=("σ′ taken at a", "You seem to pass a to sigma_prime; it takes z."),
    sigma_prime_of_delta=("σ′ applied to the gradient", "You seem to pass the incoming gradient to sigma_prime. The slope depends on the forward pass alone."),
    sigma_prime_of_input=("σ′ taken at x", "You seem to pass x to sigma_prime; it takes z."),
    sigma_prime_not_called=("z in place of σ′(z)", "You seem to multiply by z itself, not by the slope there."),
    sigma_prime_wrong_layer=("σ′ from the wrong layer", "The slope seems to be taken at another layer. Check the index, and remember that lists start at 0."),
    sigma_prime_without_bias=("σ′ taken without the bias", "The z that you pass to sigma_prime seems to lack its bias."),
    sigma_prime_twice=("σ′ applied twice", "A slope seems to be multiplied in once too often. Which slopes does a δ hold already?"),
    sigma_prime_misplaced=("σ′ on the wrong side of W", "This layer's slope seems to be multiplied in before the weights. Whose nodes does it belong to?"),
    sigma_instead_of_sigma_prime=("σ in place of σ′", "You seem to use the value of σ where its slope is wanted."),
    hardcoded_activation_derivative=("σ′ hard-wired", "You seem to use a fixed formula for the slope, whatever `sigma_prime` is passed in."),
    wrong_layer_activation=("Another layer's σ", "You seem to use the activation of a different layer. Each has its own here."),
    upstream_gradient_dropped=("The incoming gradient dropped", "What arrives from the loss seems to play no part in your δ. Did you assign where you meant to multiply?"),
    propagates_error_not_delta=("∂ℓ/∂a sent back for δ", "What you send back through the weights seems to lack the slope of the layer that it comes from."),
    missing_transpose=("Transpose missing", "You seem to go backwards through W the same way round as you went forwards. Which of its indices should the sum run over?"),
    transpose_imitated=("Not a transpose", "W seems to be reshaped, flipped or inverted. That gives a matrix of the right shape, with other entries."),
    wrong_layer_weights=("Another layer's weights", "You seem to use the weights of the wrong layer. Which matrix joins the two layers in question?"),
    wrong_layer_delta=("Another layer's δ", "You seem to use the δ of the wrong layer. Is it brought up to date at the right point in the loop?"),
    weights_missing=("The weights left out", "The weights seem to play no part here."),
    dW_instead_of_W=("∇W in place of W", "You seem to go back through the gradient of the weights, not the weights."),
    matmul_instead_of_elementwise=("A dot product for ⊙", "You seem to take a dot product with the slopes, which adds the nodes up. Each node keeps its own."),
    overwrite_instead_of_accumulate=("One path counted", "Only one term of the sum over nodes seems to count. Did you write `=` for `+=`?"),
    accumulator_not_reset=("A sum never reset", "Each node's sum seems to begin where the one before it ended. Where do you set it to zero?"),
    sum_cut_short=("A sum cut short", "The sum over nodes seems to miss its first or last term. Check the loop's range."),
) | _taught_in(
    lessons.UPDATE_ORDER,
    updates_during_backward=("Updating during the backward pass", "You seem to go back through weights that have already been updated. Every δ needs the weights that the forward pass used."),
    gradient_recomputed=("Gradient taken after a move", "One gradient seems to be taken after other parameters have moved. A step uses one gradient, taken at one point."),
)

_GRADIENTS = _taught_in(
    lessons.WEIGHT_GRADIENT,
    dW_transposed=("∇W transposed", "Your matrix is the transpose of the gradient, which has the shape of W."),
    dW_reshaped=("∇W reshaped", "The right numbers are in the wrong places. `reshape` gives a matrix another shape, but does not transpose it."),
    rows_share_a_list=("Every row the same", "Each row holds the last node's gradient. Are the rows one list, as they are after `[row] * n`?"),
    dW_uses_z=("z in the outer product", "You seem to use z in the outer product. What does a weight multiply in the forward pass?"),
    dW_wrong_activation=("The wrong layer's a in the outer product", "You seem to use the wrong layer's activations. What does this layer's W multiply in the forward pass?"),
    dW_missing_input=("The input left out of ∇W", "All the weights into a node get the same gradient, whatever their inputs were."),
    dW_missing_delta=("δ left out of ∇W", "δ seems to play no part in the weight gradient."),
    dW_uses_weights=("W in its own gradient", "The weights seem to be a factor of their own gradient. What is left of a term of z when you differentiate it by its weight?"),
    dW_before_sigma_prime=("∇W taken before σ′", "It seems to be formed from ∂ℓ/∂a, before the slope is multiplied in."),
    inner_instead_of_outer=("Not an outer product", "You seem to pair the two vectors entry by entry. Every pair of nodes has a weight, and `.T` does nothing to a 1-D array."),
    weight_gradient_missing=("∇W left at zero", "It is all zeros. Is it ever filled in?"),
) | _taught_in(
    lessons.BIAS_GRADIENT,
    bias_gradient_missing=("∇b left at zero", "It is all zeros. Is it ever filled in?"),
    bias_gradient_collapsed=("∇b summed over the nodes", "You seem to sum or average over the nodes. Each has a bias of its own."),
    bias_gradient_before_sigma_prime=("∇b taken before σ′", "It seems to be ∂ℓ/∂a, before the slope is multiplied in. The bias acts on z."),
    bias_gradient_constant=("∇b is only ∂z/∂b", "Every entry is 1. That is ∂z/∂b, only the last link of the chain."),
    bias_gradient_times_input=("∇b multiplied by an input", "It seems to be multiplied by something extra. What is the bias the weight on?"),
)

_ANY_EQUATION = _taught_in(
    lessons.WHOLE_ALGORITHM,
    wrong_operand=("A wrong operand", "Check what each name holds at that point."),
    wrong_layer=("An index off", "Check the index, and remember that lists start at 0."),
    brackets_missing=("Brackets missing", "A factor seems to multiply only one term of a difference. Check your brackets."),
    entries_skipped=("Entries skipped", "A first or last row or column stays at zero. Check the ranges of your loops and slices."),
    function_not_called=("A function used as a number", "A function seems to stand where its value belongs. Have you given it an argument?"),
    wrong_operator=("A wrong operator", "Check each operator against your derivation."),
    term_missing=("A term left out", "Check your code against your derivation, term by term."),
    extra_factor=("An extra factor", "Which link of the chain rule would it come from?"),
    extra_term=("An extra term", "Does your derivation have it? Does the array start from zeros?"),
    extra_function=("An extra function applied", "Does your derivation have it?"),
    absolute_value=("The sign thrown away", "You seem to take an absolute value. The sign says which way to move."),
    sign_only=("Only the sign kept", "You seem to keep only a sign. The size matters too."),
    summed_over_nodes=("Summed over the nodes", "You seem to sum or average a vector whose entries should stay apart, one for each node."),
    constant_factor=("A constant factor", "Where does that factor come from?"),
    step_size_in_gradient=("A step size in the gradient", "A step size seems to be multiplied in. It belongs to the update, once, and not to the gradient."),
    gradient_rescaled=("Off by a varying factor", "Your values point the right way, but are off by one overall factor, which differs from case to case."),
    normalised=("Normalised", "You seem to scale an array to length 1. Its length matters."),
    gradient_clipped=("Clipped", "Large values seem to be cut off at a limit."),
    gradient_rounded=("Rounded", "Your values seem to be rounded, which wipes out small gradients."),
    weight_decay_added=("A multiple of the parameters added", "A multiple of the parameters themselves seems to be added. Does the loss in the task have such a term?"),
    penalty_missing=("The penalty left out", "The penalty seems to play no part here. It is a term of the loss like any other."),
    penalty_wrong=("The penalty's term is off", "The rest is right, but the term that comes from the penalty is off by a constant factor."),
    argument_ignored=("An argument ignored", "Is a variable from elsewhere in the notebook used in its place?"),
    layer_skipped=("A layer skipped", "Check where your loop starts and stops, and that `return` comes after it."),
    one_array_for_all_layers=("One gradient for all layers", "Do the entries of your list share one array, as they do after `[array] * L`, or is one value stored each time?"),
    loop_direction=("The backward loop runs forwards", "Which way must the loop run for each δ to exist by the time that it is needed?"),
    index_out_of_range=("An index out of range", "Check the ends of your loop: L layers have L matrices, but L + 1 activations."),
    fails_without_hidden_layer=("Needs a hidden layer", "This happens only when there is no hidden layer, so that the last layer's input is x."),
    depth_hardcoded=("A fixed number of layers", "It works for one number of layers only. Let the length of `weights` decide."),
    frozen_ignored=("A frozen layer gets a gradient", "The layers that get zeros are not the frozen ones."),
    frozen_blocks_delta=("δ stops at a frozen layer", "The layers before a frozen one go wrong. Its weights don't move, but do they still carry the signal?"),
)

_INTERFACE = _taught_in(
    lessons.WHOLE_ALGORITHM,
    returns_nothing=("Nothing returned", "Is `return` missing? Printing a value does not return it."),
    wrong_structure=("Returned in another form", "Compare your `return` line with the docstring."),
    returns_swapped=("Results swapped", "Your results seem to be in the wrong order. Compare your `return` line with the docstring."),
    lists_reversed=("Last layer first", "Your list runs from the last layer to the first. It should be in the order of `weights`."),
    extra_entry=("An entry too many", "A list has one entry more than there are layers. Is it a placeholder, or one for the input?"),
    input_left_out=("x missing from the activations", "The activations should begin with x, which the first layer's gradient needs."),
    gradient_flattened=("A matrix flattened", "The numbers are right, but not in the shape of W."),
    returns_updated_weights=("Parameters returned for gradients", "You seem to return the parameters themselves, perhaps after a step. This function only computes the gradient."),
    wrong_signature=("Other parameters", "Keep the `def` line as it was given."),
    mutates_inputs=("An argument changed", "`-=`, `*=`, `.pop()`, `.reverse()` and assigning to an entry all change the caller's array or list. Make a new one."),
    state_between_calls=("State kept between calls", "Something seems to survive from one call to the next: a global, or a list or dict as a default argument. Start afresh each time."),
    integer_truncation=("Integer arrays", "An array of integers can hold only whole numbers, and `zeros_like` and `copy` keep the type."),
    never_finishes=("Never finishes", "Does the condition of your loop ever become false?"),
    calls_library=("The library does the work", "The exercise is to write this yourself."),
) | _taught_in(
    lessons.WHAT_BACKPROP_SAVES,
    finite_differences=("Finite differences", "They are a good way to check a derivative, but the exercise asks you to work it out."),
)

_TRAINING = _taught_in(
    lessons.UPDATE_RULE,
    tau_missing=("τ left out", "The step does not depend on `tau`."),
    tau_misused=("τ misused", "`tau` seems to enter the step in the wrong way. Halving it should halve the step."),
    not_updated=("Never updated", "The values come back as they went in. Assigning to a loop variable does not change the list that it came from."),
    update_replaces=("The step replaces the value", "The old value seems to be thrown away, not moved."),
    returns_gradient=("Gradient returned for parameters", "You seem to return the gradient itself, and take no step."),
) | _taught_in(
    lessons.NEXT_SAMPLE,
    no_shuffle=("Never shuffled", "The samples come in their stored order every time."),
    shuffled_once=("Shuffled only once", "Every epoch has the same order. Each should get a fresh one."),
    sampled_with_replacement=("Drawn with replacement", "Some samples come twice in an epoch and others not at all. This exercise asks for each once."),
    samples_skipped=("Samples skipped", "An epoch takes fewer steps than there are samples."),
    same_sample=("The same sample every time", "Every step uses the same sample. Check the index."),
    targets_mismatched=("Inputs paired with other targets", "An input seems to be paired with another sample's target. Both need the same index."),
) | _taught_in(
    lessons.TRAINING_LOOP,
    wrong_epoch_count=("The wrong number of epochs", "Check the range of your outer loop."),
    update_outside_loop=("One step an epoch", "Only one sample of each epoch seems to move the parameters. Check the indentation of the update."),
    full_batch=("One step for all samples", "You seem to gather the gradients of all samples, then step. SGD steps after each one."),
    updates_discarded=("Steps not carried forward", "Each step seems to start from the original parameters, not from the result of the one before."),
    gradient_accumulates=("Gradients pile up", "Each step seems to include the gradients of earlier samples."),
    tau_changes=("τ changes", "The step size seems to shrink or to depend on the number of samples. It should stay `tau`."),
    initial_loss_missing=("No loss before training", "The list should begin with the loss before any step."),
    losses_miscounted=("The wrong number of losses", "One is wanted before training, and one after each epoch."),
    losses_stale=("Losses recorded at the wrong time", "The losses seem to be taken before each epoch's steps, or with the original parameters."),
    loss_while_moving=("Loss gathered during the epoch", "You seem to gather the loss while the parameters are moving. Measure it when the epoch is over."),
    loss_of_one_sample=("The loss of one sample", "You seem to record the loss of one sample, not of them all."),
    loss_misscaled=("Loss on another scale", "The loss sums over the outputs, averages over the samples, and has no ½."),
    loss_misdefined=("Another loss recorded", "You seem to record something other than the squared error."),
)
# fmt: on

BUILT_IN = _ACTIVATIONS | _FORWARD | _DELTAS | _GRADIENTS | _ANY_EQUATION | _INTERFACE | _TRAINING


class _Catalogue(Mapping[str, Mistake]):
    """The mistakes above, and those that exercises declare, which are loaded only when asked for."""

    def _all(self) -> dict[str, Mistake]:
        from .registry import exercises  # the exercises import this module

        declared = {name: m for exercise in exercises().values() for name, m in exercise.mistakes().items()}
        return declared | BUILT_IN

    def __getitem__(self, name: str) -> Mistake:
        return BUILT_IN.get(name) or self._all()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())


MISTAKES: Mapping[str, Mistake] = _Catalogue()
