"""Backpropagation in the notation of the lecture.

Read the five modules in this order: activations, losses, network, propagation, training.
"""

from . import datasets
from .activations import ACTIVATIONS, Activation
from .network import Network
from .propagation import Gradients, Trace, accuracy, backprop, forward, mean_loss
from .runs import Run
from .training import sgd, sweep

__all__ = [
    "ACTIVATIONS",
    "Activation",
    "Gradients",
    "Network",
    "Run",
    "Trace",
    "accuracy",
    "backprop",
    "datasets",
    "forward",
    "mean_loss",
    "sgd",
    "sweep",
]
