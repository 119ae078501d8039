"""All that the declaration of an exercise needs. docs/exercises.md shows each in use."""

from . import draw
from .exercise import Slip
from .kinds.backprop import Backprop, NeuronGradients
from .kinds.elementwise import Derivative
from .kinds.stated import Gradient, Judged, Value
from .numerical import close, numerical_gradient
from .report import Finding
from .running.student import Student

__all__ = [
    "Backprop",
    "Derivative",
    "Finding",
    "Gradient",
    "Judged",
    "NeuronGradients",
    "Slip",
    "Student",
    "Value",
    "close",
    "draw",
    "numerical_gradient",
]
