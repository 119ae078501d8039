"""An answer may plot, or use any other package, without being taken for an endless loop."""

import matplotlib
import numpy as np

from backprop_course.checks import diagnose


def test_an_answer_that_plots_passes_and_leaves_no_figure(monkeypatch):
    matplotlib.use("agg")
    import matplotlib.pyplot as plt

    shown = []
    monkeypatch.setattr(plt, "show", lambda: shown.append(True))

    def weight_gradient(delta, a_before):
        plt.subplots(2, 2)[1][0, 0].plot(delta)
        plt.show()
        return np.outer(delta, a_before)

    before = plt.get_fignums()
    assert diagnose("weight_gradient", weight_gradient).passed
    assert (plt.get_fignums(), shown) == (before, [])
    plt.show()
    assert shown == [True]
