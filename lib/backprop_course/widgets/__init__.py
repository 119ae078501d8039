"""The course's interactive figures. Each works with no arguments, as the last expression of a cell.

Keyword arguments preset the controls, and `hide=[...]` takes the names of controls to leave out.
"""

from .base import Widget
from .factors import delta_factors
from .flow import gradient_flow
from .indices import forward_diagram
from .neuron import neuron_training
from .playing import playground
from .sgd import sgd_path
from .stepping import stepper
from .tangent import activation_tangent

__all__ = [
    "Widget",
    "activation_tangent",
    "delta_factors",
    "forward_diagram",
    "gradient_flow",
    "neuron_training",
    "playground",
    "sgd_path",
    "stepper",
]
