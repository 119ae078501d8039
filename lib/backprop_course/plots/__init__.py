"""The course's Matplotlib figures. Each takes data and an optional Axes, and returns the Axes."""

from . import style
from .checking import cost_against_size, error_against_h
from .curves import activation_curves, delta_norms, loss_curves
from .diagrams import network_diagram, neuron_diagram
from .digits import confusion_matrix, image_grid, weight_images
from .maps import data_points, decision_map
from .style import panels

__all__ = [
    "activation_curves",
    "confusion_matrix",
    "cost_against_size",
    "data_points",
    "decision_map",
    "delta_norms",
    "error_against_h",
    "image_grid",
    "loss_curves",
    "network_diagram",
    "neuron_diagram",
    "panels",
    "style",
    "weight_images",
]
