"""The lesson sections that reports point to."""

from typing import NamedTuple


class Lesson(NamedTuple):
    """A `##` heading in the lesson with this number."""

    number: int
    section: str

    def __str__(self) -> str:
        return f'lesson {self.number}, "{self.section}"'


NEXT_SAMPLE = Lesson(1, "Choosing the next sample")
UPDATE_RULE = Lesson(1, "The update rule")
FOUR_ACTIVATIONS = Lesson(2, "The four activations")
SLOPE_AT_Z = Lesson(2, "The slope is taken at z")
NEURON_LOSS = Lesson(3, "The loss of one sample")
THREE_FACTORS = Lesson(3, "Three factors")
NEURON_WEIGHTS = Lesson(3, "The gradient for the weights")
NEURON_BIAS = Lesson(3, "The gradient for the bias")
NEURON_TRAINING = Lesson(3, "Training the neuron")
SHAPES = Lesson(4, "Shapes and indices")
ONE_LAYER = Lesson(4, "One layer at a time")
LAST_LAYER = Lesson(5, "The last layer")
LAYER_BEFORE = Lesson(5, "From one layer to the one before")
WEIGHT_GRADIENT = Lesson(5, "The weight gradient")
BIAS_GRADIENT = Lesson(5, "The bias gradient")
WHOLE_ALGORITHM = Lesson(5, "The whole algorithm")
TRAINING_LOOP = Lesson(6, "The training loop")
UPDATE_ORDER = Lesson(6, "The update-order trap")
FINITE_DIFFERENCES = Lesson(7, "Finite differences")
WHAT_BACKPROP_SAVES = Lesson(7, "What backprop saves")
NEW_ACTIVATION = Lesson(10, "A new activation")
NEW_LOSS = Lesson(10, "A new loss")
OVERFLOW = Lesson(10, "Overflow")
NEW_ARCHITECTURE = Lesson(10, "A new architecture")

# Where each step of a network is taught, and each step of the single neuron.
NETWORK = {
    "forward": ONE_LAYER,
    "pre_activation": ONE_LAYER,
    "activation": ONE_LAYER,
    "output_delta": LAST_LAYER,
    "hidden_delta": LAYER_BEFORE,
    "weight_gradient": WEIGHT_GRADIENT,
    "bias_gradient": BIAS_GRADIENT,
    "weight_update": TRAINING_LOOP,
    "bias_update": TRAINING_LOOP,
    "update": TRAINING_LOOP,
    "order": NEXT_SAMPLE,
    "losses": TRAINING_LOOP,
}
NEURON = {
    "forward": NEURON_LOSS,
    "output_delta": THREE_FACTORS,
    "weight_gradient": NEURON_WEIGHTS,
    "bias_gradient": NEURON_BIAS,
    "weight_update": NEURON_TRAINING,
    "bias_update": NEURON_TRAINING,
    "update": NEURON_TRAINING,
    "order": NEXT_SAMPLE,
    "losses": NEURON_TRAINING,
}
