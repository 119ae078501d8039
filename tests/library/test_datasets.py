"""The data sets."""

import gzip

import numpy as np
import pytest

import backprop_course as bp
from backprop_course import datasets


@pytest.mark.parametrize("name", ["blobs", "xor", "circles", "moons", "spiral"])
def test_a_2d_set_is_seeded_and_balanced_and_only_blobs_suits_one_neuron(name):
    make = getattr(datasets, name)
    data = make()
    assert (data.X_train.shape, data.Y_train.shape, data.X_test.shape) == ((150, 2), (150, 1), (50, 2))
    assert data.Y_train.mean() == data.Y_test.mean() == 0.5
    assert np.array_equal(data.X_train, make().X_train)
    assert not np.array_equal(data.X_train, make(seed=1).X_train)
    neuron = bp.sgd(bp.Network.random([2, 1]), data.X_train, data.Y_train).network
    assert (bp.accuracy(neuron, data.X_train, data.Y_train) > 0.95) == (name == "blobs")


def test_the_wave_is_a_sine():
    data = datasets.wave(noise=0)
    np.testing.assert_allclose(data.Y_train, 0.7 * np.sin(np.pi * data.X_train))


@pytest.mark.parametrize("seed", range(20))
def test_a_split_loses_nothing_and_keeps_each_class_in_proportion(seed):
    rng = np.random.default_rng(seed)
    n, fraction = rng.integers(10, 300), rng.uniform(0, 0.9)
    Y = np.eye(4)[rng.choice(4, n, p=[0.6, 0.2, 0.1, 0.1])]
    data = datasets.split(np.arange(n), Y, fraction, seed)
    assert sorted(np.r_[data.X_train[:, 0], data.X_test[:, 0]]) == list(range(n))
    assert len(data.X_test) == round(fraction * n)
    np.testing.assert_array_equal(data.Y_test, Y[data.X_test[:, 0].astype(int)])
    np.testing.assert_allclose(data.Y_test.sum(axis=0), Y.sum(axis=0) * len(data.X_test) / n, atol=1)


def test_the_digits():
    data = datasets.digits()
    assert (data.X_train.shape, data.Y_test.shape) == ((1438, 64), (359, 10))
    assert (data.X_train.min(), data.X_train.max()) == (0, 1)
    assert set(data.Y_test.sum(axis=0)) <= {35, 36, 37}


def write_fashion(folder, suffix):
    for part, n in [("train", 3), ("t10k", 2)]:
        for name, array in [("images-idx3", np.full((n, 28, 28), 255)), ("labels-idx1", np.arange(n))]:
            content = np.array([0x800 + array.ndim, *array.shape], ">u4").tobytes() + array.astype(np.uint8).tobytes()
            (folder / f"{part}-{name}-ubyte{suffix}").write_bytes(gzip.compress(content) if suffix else content)


@pytest.mark.parametrize("suffix", ["", ".gz"])
def test_fashion_mnist_packed_or_unpacked_whole_or_cut_short(tmp_path, suffix):
    with pytest.raises(FileNotFoundError, match="has no train-images"):
        datasets.fashion_mnist(tmp_path)
    write_fashion(tmp_path, suffix)
    data = datasets.fashion_mnist(str(tmp_path))
    np.testing.assert_array_equal(data.X_train, np.ones((3, 784), np.float32), strict=True)
    np.testing.assert_array_equal(data.Y_test, np.eye(10)[:2])
    path = tmp_path / f"t10k-images-idx3-ubyte{suffix}"
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(ValueError, match=r"t10k-images.*cut short"):
        datasets.fashion_mnist(tmp_path)
