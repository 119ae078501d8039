"""The lecture's four activations and their derivatives."""

from ...activations import LINEAR, LOGISTIC, RELU, TANH
from ..kinds.elementwise import Derivative, Elementwise
from ..lessons import FOUR_ACTIVATIONS
from ..naming.rewrites import Equation, known
from ..naming.terms import ONE, Term, do, z

_e, _e_minus = do("exp", z), do("exp", do("negative", z))
_logistic, _tanh, _relu = do("logistic", z), do("tanh", z), do("relu", z)
_VALUES = [_logistic, _tanh, _relu]
_SLOPES = [_logistic * (ONE - _logistic), ONE - do("square", _tanh), do("positive", z)]


def _value(term: Term, same: Term, slope: Term, *slips: Term) -> Equation:
    others = known("other_activation", term, *(value for value in _VALUES if value is not same))
    named = others + known("sigma_prime_instead_of_sigma", term, slope) + known("formula_slip", term, *slips)
    return Equation(term, named, otherwise="formula_slip")


def _slope(term: Term, value: Term, *slips: Term) -> Equation:
    named = [
        *known("sigma_instead_of_sigma_prime", term, value),
        *known("derivative_in_terms_of_a", value, z),
        *known("other_activation", term, *(slope for slope in _SLOPES if slope is not term)),
        *known("other_activation", value, *(other for other in _VALUES if other is not value)),
        *known("sigma_prime_of_a", z, value),
        *known("derivative_misderived", term, *slips, loose=True),
    ]
    return Equation(term, named, otherwise="derivative_misderived")


_RELU = _value(_relu, _relu, _SLOPES[2], z - _relu, do("abs", z), z)
_TANH = _value(
    (_e - _e_minus) / (_e + _e_minus),
    _tanh,
    _SLOPES[1],
    (_e + _e_minus) / (_e - _e_minus),
    _e - _e_minus / _e + _e_minus,
    (_e - ONE) / (_e + ONE),
)
_LOGISTIC = _value(ONE / (ONE + _e_minus), _logistic, _SLOPES[0], ONE + _e_minus, ONE / (ONE - _e))
_LINEAR_PRIME = _slope(do("ones", z), z, do("zeros", z))
_RELU_PRIME = _slope(_SLOPES[2], _relu, do("sign", z), ONE - _SLOPES[2], do("ones", z))
_TANH_PRIME = _slope(_SLOPES[1], _tanh, do("square", ONE - _tanh), ONE - do("tanh", z * z), ONE / (ONE + z * z))
_LOGISTIC_PRIME = _slope(_SLOPES[0], _logistic, _logistic * (ONE - z), z * (ONE - _logistic), _e_minus * _logistic)

EXERCISES = [
    Elementwise("relu", of=RELU.function, formula=_RELU, kinks=[0], lesson=FOUR_ACTIVATIONS),
    Elementwise("tanh", of=TANH.function, formula=_TANH, lesson=FOUR_ACTIVATIONS),
    Elementwise("logistic", of=LOGISTIC.function, formula=_LOGISTIC, lesson=FOUR_ACTIVATIONS),
    Derivative("linear_prime", of=LINEAR.function, formula=_LINEAR_PRIME, lesson=FOUR_ACTIVATIONS),
    Derivative("relu_prime", of=RELU.function, formula=_RELU_PRIME, kinks=[0], lesson=FOUR_ACTIVATIONS),
    Derivative("tanh_prime", of=TANH.function, formula=_TANH_PRIME, lesson=FOUR_ACTIVATIONS),
    Derivative("logistic_prime", of=LOGISTIC.function, formula=_LOGISTIC_PRIME, lesson=FOUR_ACTIVATIONS),
]
