"""The playground's caption."""

from collections.abc import Sequence
from html import escape

import numpy as np

from ..propagation import forward
from . import verdicts
from .base import note
from .dashboard import PIN_COLOURS, Pinned
from .experiment import Experiment, featured

_KEY = "Each square shows one node's output for every input. Amber is high or positive, and purple low or negative."


def caption(run: Experiment, pinned: Sequence[Pinned], tau: float, wrong: Sequence[int]) -> str:
    """The figures, what has gone wrong if anything has, and the pinned runs. `wrong` lists layers."""
    facts = f"Epoch <b>{run.epoch}</b> · training loss <b>{run.losses[-1]:#.3g}</b>"
    if run.test_losses:
        facts += f" · test loss <b>{run.test_losses[-1]:#.3g}</b>"
        predictions = run.net.predict(featured(run.data.X_test, run.features))
        if (right := run.region.share_right(predictions, run.data.Y_test)) is not None:
            facts += f" · <b>{right:.0%}</b> of test samples right"
    text = note(facts)
    if trouble := _trouble(run, tau, wrong):
        text += note(trouble, warning=True)
    elif not pinned:
        text += note(f'<span class="bp-muted">{_KEY}</span>')
    return text + (note(" &ensp; ".join(_describe(pin, pinned) for pin in pinned)) if pinned else "")


def _trouble(run: Experiment, tau: float, wrong: Sequence[int]) -> str | None:
    net = run.net
    if wrong:
        layers = f"layer{'s' * (len(wrong) > 1)} {', '.join(map(str, wrong))}"
        return f'<b>Your gradient is not the library\'s</b> in {layers}. <code>check("backprop", …)</code> says why.'
    if run.diverged:
        return verdicts.diverged(tau, f"in epoch {run.epoch + 1}")
    if any(len(W) > 1 and np.allclose(W, W[0], rtol=1e-9, atol=0) for W in net.weights[:-1]):
        return "<b>A layer's nodes are all alike.</b> They start equal and get equal gradients, so they stay equal."
    if reason := verdicts.out_of_reach(net, run.Y):
        return reason
    if run.losses[-1] > 0.5 * np.var(run.Y) and run.loss == "squared_error":
        return verdicts.blocked(net, forward(net, run.X))
    return None


def _describe(pin: Pinned, pinned: Sequence[Pinned]) -> str:
    """A pinned run, by the settings that tell it from the others."""
    differing = [name for name, text in pin.settings.items() if any(other.settings[name] != text for other in pinned)]
    settings = ", ".join(escape(pin.settings[name]) for name in differing or ["hidden", "activation", "tau"])
    ending = "diverged" if pin.diverged else f"{pin.losses[-1]:.3g}"
    return f'<b style="color: {PIN_COLOURS[pin.slot]}">{pin.letter}</b> {settings} → {ending}'
