"""The course's Matplotlib figures. Each takes data and an optional Axes, and returns the Axes."""

from . import style
from .curves import activation_curves, delta_norms, loss_curves
from .diagrams import network_diagram, neuron_diagram
from .maps import data_points, decision_map
from .style import panels

__all__ = [
    "activation_curves",
    "data_points",
    "decision_map",
    "delta_norms",
    "loss_curves",
    "network_diagram",
    "neuron_diagram",
    "panels",
    "style",
]
