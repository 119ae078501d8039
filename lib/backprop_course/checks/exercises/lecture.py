"""The lecture's neuron and network, one equation at a time and then whole."""

from collections.abc import Iterator

import numpy as np

from .. import draw, lessons
from ..kinds.backprop import Backprop, NeuronGradients
from ..kinds.forward_pass import ForwardPass
from ..kinds.loop import Loop
from ..kinds.one_equation import NeuronValue, OneEquation
from ..kinds.step import Step
from ..naming import equations
from ..running.student import Case

# The widths of a layer and its neighbour, and a σ.
_PAIRS = ((4, 3, "tanh"), (4, 4, "wavy"), (3, 3, "logistic"), (2, 5, "relu"), (1, 3, "tanh"), (3, 1, "linear"))


def _last_layers(rng: np.random.Generator) -> Iterator[Case]:
    for width, _, name in _PAIRS:
        z, sigma = draw.signed(rng, width), draw.SIGMAS[name]
        yield {"z": z, "a": sigma(z), "y": sigma(z) + draw.values(rng, width), "sigma_prime": sigma.derivative}


def _hidden_layers(rng: np.random.Generator) -> Iterator[Case]:
    for width, after, name in _PAIRS:
        W, delta = draw.values(rng, after, width), draw.signed(rng, after)
        while np.abs(W.T @ delta).min() < 0.1:  # so that nothing cancels by chance
            W = draw.values(rng, after, width)
        z = draw.signed(rng, width)
        yield {"W_next": W, "delta_next": delta, "z": z, "sigma_prime": draw.SIGMAS[name].derivative}


def _deltas_and_inputs(rng: np.random.Generator) -> Iterator[Case]:
    for width, before, _ in _PAIRS:
        yield {"delta": draw.signed(rng, width), "a_before": draw.signed(rng, before)}


def _deltas(rng: np.random.Generator) -> Iterator[Case]:
    for width in (4, 3, 1, 2):
        yield {"delta": draw.signed(rng, width)}


EXERCISES = [
    NeuronValue("neuron_output", step="forward", lesson=lessons.NEURON_LOSS),
    NeuronValue("neuron_delta", step="output_delta", lesson=lessons.THREE_FACTORS),
    NeuronGradients("neuron_gradients", lesson=lessons.NEURON_WEIGHTS),
    Step("neuron_step", neuron=True, lesson=lessons.NEURON_TRAINING),
    Loop("train_neuron", neuron=True, lesson=lessons.NEURON_TRAINING),
    ForwardPass("forward", lesson=lessons.ONE_LAYER),
    OneEquation(
        "output_delta",
        step="output_delta",
        equation=equations.output_delta("squared"),
        cases=_last_layers,
        symbols=lambda z, a, y, sigma_prime: {"z": z, "a": a, "y": y, "σ′": sigma_prime},
        lesson=lessons.LAST_LAYER,
    ),
    OneEquation(
        "hidden_delta",
        step="hidden_delta",
        equation=equations.hidden_delta(),
        cases=_hidden_layers,
        symbols=lambda W_next, delta_next, z, sigma_prime: {
            "W": {2: W_next},
            "δ": {2: delta_next},
            "z": z,
            "σ′": sigma_prime,
        },
        lesson=lessons.LAYER_BEFORE,
    ),
    OneEquation(
        "weight_gradient",
        step="weight_gradient",
        equation=equations.weight_gradient(),
        cases=_deltas_and_inputs,
        symbols=lambda delta, a_before: {"δ": delta, "a": {0: a_before}},
        lesson=lessons.WEIGHT_GRADIENT,
    ),
    OneEquation(
        "bias_gradient",
        step="bias_gradient",
        equation=equations.bias_gradient(),
        cases=_deltas,
        symbols=lambda delta: {"δ": delta},
        lesson=lessons.BIAS_GRADIENT,
    ),
    Backprop("backprop", lesson=lessons.WHOLE_ALGORITHM),
    Step("sgd_step", lesson=lessons.TRAINING_LOOP),
    Loop("train", lesson=lessons.TRAINING_LOOP),
]
