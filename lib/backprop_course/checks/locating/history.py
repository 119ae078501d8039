"""Judging what a replay shows: the order of the samples, and the losses recorded on the way."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...arguments import Array
from ..numerical import close, factor
from ..report import Finding, named
from .replay import Run, State

Path = Sequence[State]


def judge_order(runs: Sequence[Run], paths: Sequence[Path]) -> Iterator[Finding]:
    orders = [path[-1].order for path in paths]
    run, order = next(((r, o) for r, o in zip(runs, orders) if len(o) != len(r.X) * r.epochs), (None, ()))
    if run:
        n = len(run.X)
        seen = f"{run.epochs} epochs over {n} samples come to {len(order)} step{'s' * (len(order) != 1)}."
        yield named("order", _short_of(runs, orders), seen)
        return
    epochs = [np.reshape(order, (run.epochs, -1)) for run, order in zip(runs, orders)]
    if all(np.ptp(taken, axis=1).max() == 0 for taken in epochs):
        yield named("order", "same_sample")
    elif any((np.sort(taken) != np.arange(taken.shape[1])).any() for taken in epochs):
        yield named("order", "sampled_with_replacement")
    elif all((taken == np.arange(taken.shape[1])).all() for taken in epochs):
        yield named("order", "no_shuffle")
    elif all((taken == taken[0]).all() for taken in epochs):
        yield named("order", "shuffled_once")


def _short_of(runs: Sequence[Run], orders: Sequence[tuple[int, ...]]) -> str | None:
    counts = [(len(order), len(run.X), run.epochs) for run, order in zip(runs, orders)]
    if all(steps == 1 for steps, _, _ in counts):
        return "updates_discarded"
    if all(steps == epochs for steps, _, epochs in counts):
        return "update_outside_loop"
    if all(steps % n == 0 for steps, n, _ in counts):
        return "wrong_epoch_count"
    return (
        "samples_skipped" if all(steps % epochs == 0 and steps <= n * epochs for steps, n, epochs in counts) else None
    )


def judge_losses(runs: Sequence[Run], paths: Sequence[Path | None], ends: Sequence[State]) -> Iterator[Finding]:
    """Against the student's own parameters: all along the path if it is known, or else at its two ends."""
    losses = [run.losses for run in runs if run.losses is not None and run.losses.ndim == 1]
    if len(losses) < len(runs):
        yield Finding("losses", "`losses` should be a list of numbers.")
        return
    options = [_readings(run, path, end) for run, path, end in zip(runs, paths, ends)]
    for name in options[0]:
        for initial in (True, False):
            rivals = [option[name][0 if initial else 1 :] for option in options if name in option]
            pairs = [_comparable(got, rival) for got, rival in zip(losses, rivals)]
            if len(rivals) == len(runs) and all(factor(*pair) for pair in pairs):
                scaled = not all(close(*pair) for pair in pairs)
                names = [name.partition(" ")[0], "" if initial else "initial_loss_missing", "loss_misscaled" * scaled]
                yield from (named("losses", mistake) for mistake in names if mistake)
                return
    run, got = runs[0], losses[0]
    if len(got) != len(options[0][""]):
        yield named("losses", "losses_miscounted", f"For {run.epochs} epochs your list has {len(got)} entries.")
    else:
        yield Finding("losses", "Your losses are not the mean losses of your own parameters after each epoch.")


def _comparable(got: Array, rival: Array) -> tuple[Array, Array]:
    known = np.isfinite(rival)
    return (got[known], rival[known]) if got.shape == rival.shape and known.sum() > 0 else (got, np.zeros(0))


def _readings(run: Run, path: Path | None, end: State) -> dict[str, Array]:
    """The losses (under the name ""), and what each mistake would record. NaN stands for one that is not known."""
    if path is None:
        first, last = ((run.misses(state) ** 2).sum(axis=1).mean() for state in (run.first, end))
        return {"": np.array([first, *[np.nan] * (run.epochs - 1), last])}
    steps, n = len(path) - 1, len(run.X)
    stride = n if steps % n == 0 and steps != run.epochs else max(1, steps // run.epochs)
    marks = range(0, steps + 1, stride)
    misses = np.array([run.misses(path[t]) for t in marks])
    each = (misses**2).sum(axis=2)
    mean = each.mean(axis=1)
    readings = {
        "": mean,
        "losses_stale before": np.array([mean[0], *mean[:-1]]),
        "losses_stale original": np.full(len(mean), mean[0]),
        "loss_misdefined absolute": np.abs(misses).sum(axis=2).mean(axis=1),
        "loss_misdefined signed": misses.sum(axis=2).mean(axis=1),
        "loss_misdefined bare": np.array([(run.misses(path[t], bare=True) ** 2).sum(axis=1).mean() for t in marks]),
        "loss_misdefined root": np.sqrt(mean),
        "loss_misdefined norm": np.sqrt(each).mean(axis=1),
        "loss_misdefined squared mean": misses.mean(axis=(1, 2)) ** 2,
        "loss_misdefined squared sum": (misses.sum(axis=2) ** 2).mean(axis=1),
        "loss_of_one_sample first": each[:, 0],
        "loss_of_one_sample last": each[:, -1],
    }
    if order := path[-1].order:
        for name, lag in (("before", 0), ("after", 1)):
            met = np.array([(run.misses(path[t + lag])[i] ** 2).sum() for t, i in enumerate(order)])
            by_epoch = met[: marks[-1]].reshape(-1, stride)
            readings[f"loss_while_moving {name}"] = np.array([np.nan, *by_epoch.mean(axis=1)])
            readings[f"loss_of_one_sample {name}"] = np.array([np.nan, *by_epoch[:, -1]])
    return readings
