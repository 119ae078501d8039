"""SGD and sweeps."""

import numpy as np
import pytest

import backprop_course as bp
from backprop_course import progress
from backprop_course.training import epoch_order

pytestmark = pytest.mark.filterwarnings("error")

MOONS = bp.datasets.moons(n=120)
X, Y, HELD_OUT = MOONS.X_train, MOONS.Y_train, (MOONS.X_test, MOONS.Y_test)
NET = bp.Network.random([2, 4, 3, 1], "tanh", "logistic")


def flat(net):
    return np.concatenate([p.ravel() for p in net.weights + net.biases])


@pytest.mark.parametrize("sampling", ["shuffle", "uniform"])
@pytest.mark.parametrize("batch_size", [1, 7, 30, 89, 1000])
def test_sgd_is_the_boards_update(sampling, batch_size):
    def tau(t):
        return 0.5 / (1 + t / 10)

    net, rng, t, losses = NET, np.random.default_rng(3), 0, [bp.mean_loss(NET, X, Y)]
    for _ in range(2):
        order = epoch_order(len(X), sampling, rng)
        for i in np.split(order, range(batch_size, len(X), batch_size)):
            t, grads = t + 1, bp.backprop(net, X[i], Y[i])
            weights = [W - tau(t) * g for W, g in zip(net.weights, grads.weights)]
            net = bp.Network(weights, [b - tau(t) * g for b, g in zip(net.biases, grads.biases)], "tanh", "logistic")
        losses.append(bp.mean_loss(net, X, Y))
    run = bp.sgd(NET, X, Y, tau, 2, batch_size, seed=3, sampling=sampling, held_out=HELD_OUT)
    np.testing.assert_allclose(flat(run.network), flat(net), atol=1e-12)
    np.testing.assert_allclose(run.losses, losses)
    np.testing.assert_allclose(run.held_out_losses[[0, 2]], [bp.mean_loss(n, *HELD_OUT) for n in (NET, net)])


def test_shuffling_visits_every_sample_and_uniform_draws_repeat():
    rng = np.random.default_rng(0)
    assert sorted(epoch_order(50, "shuffle", rng)) == list(range(50))
    assert len(set(epoch_order(50, "uniform", rng))) < 50


def test_the_seed_decides_the_run_and_nothing_else_is_touched():
    before = flat(NET), X.copy(), Y.copy(), np.random.get_state()[1].copy(), np.random.get_state()[2]
    first, again, other = (bp.sgd(NET, X, Y, epochs=2, seed=seed).losses.tolist() for seed in (1, 1, 2))
    assert first == again != other
    np.testing.assert_equal((flat(NET), X, Y, *np.random.get_state()[1:3]), before)


@pytest.mark.parametrize("batch_size", [1, 8])
def test_each_run_of_a_sweep_is_what_sgd_gives(batch_size):
    net, taus = bp.Network.random([2, 3, 1], "linear"), [1e-6, 1e6, 0.01, lambda t: 0.05 / t, 3.0]
    options = {"epochs": 6, "batch_size": batch_size, "tolerance": 1e-3, "held_out": HELD_OUT}
    runs = bp.sweep(net, X, Y, taus, **options)
    assert [run.diverged for run in runs] == [False, True, False, False, True]
    assert [runs[0].converged, runs[2].converged] == [True, False]
    for tau, run in zip(taus, runs, strict=True):
        alone = bp.sgd(net, X, Y, tau, **options)
        assert (run.tau, run.diverged, run.converged) == (tau, alone.diverged, alone.converged)
        np.testing.assert_allclose(run.losses, alone.losses)
        np.testing.assert_allclose(run.held_out_losses, alone.held_out_losses)
        np.testing.assert_allclose(flat(run.network), flat(alone.network))


def test_a_diverged_run_keeps_its_curve_so_far():
    run = bp.sgd(bp.Network.random([2, 1], "linear"), X, Y, tau=1.5, epochs=500, batch_size=len(X))
    assert run.diverged
    assert 3 < len(run.losses) < 100
    assert run.losses[0] < run.losses[-1] == pytest.approx(bp.mean_loss(run.network, X, Y))


def test_the_stopping_rule_ends_a_run_whose_weights_have_settled():
    x = np.linspace(-1, 1, 20)
    run = bp.sgd(bp.Network.random([1, 1], "linear"), x, 3 * x - 1, epochs=1000, tolerance=1e-9)
    assert run.converged
    assert len(run.losses) < 50
    np.testing.assert_allclose(flat(run.network), [3, -1], atol=1e-8)


def test_lists_integers_and_a_flat_y_just_work():
    xs, ys = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    run = bp.sgd(NET, xs, ys, tau=0.5, epochs=400)
    assert bp.accuracy(run.network, xs, ys) == 1
    as_arrays = bp.sgd(NET, np.array(xs, float), np.array(ys, float)[:, None], tau=0.5, epochs=400)
    np.testing.assert_array_equal(run.losses, as_arrays.losses)


def test_a_float32_network_stays_float32():
    net = bp.Network.random([2, 4, 1], "relu", "linear", dtype=np.float32)
    for run in [bp.sgd(net, X, Y, batch_size=4, epochs=3), *bp.sweep(net, X, Y, [0.01, 0.02], epochs=3)]:
        assert run.network.predict(X).dtype == np.float32
        assert run.losses[-1] < run.losses[0]


def test_only_a_long_run_shows_a_progress_bar(capsys, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 3600)
    quiet = bp.sgd(NET, X, Y, epochs=3)
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)
    bp.sgd(NET, X, Y, epochs=3, progress=False)
    assert capsys.readouterr().err == ""
    np.testing.assert_array_equal(bp.sgd(NET, X, Y, epochs=3).losses, quiet.losses)
    assert "0/3" in capsys.readouterr().err


def test_the_lectures_algorithm_reads_97_percent_of_held_out_digits():
    data = bp.datasets.digits()
    nets = [bp.Network.random([64, 32, 10], seed=seed) for seed in range(5)]
    runs = [
        bp.sgd(net, data.X_train, data.Y_train, tau=0.5, seed=seed, progress=False) for seed, net in enumerate(nets)
    ]
    assert np.mean([bp.accuracy(run.network, data.X_test, data.Y_test) for run in runs]) >= 0.97
