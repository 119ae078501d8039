"""How well the checker diagnoses, and how long it takes.

    python benchmarks/checker.py [SEEDS]

The common mistakes are tried on SEEDS seeds (200), and the larger sets on a tenth as many. All the answers are
model-written and model-labelled, and the checker was developed against them.
"""

import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from backprop_course.checks import diagnose
from tests.checks import backprop_answers, exercise_answers, forum_styles, other_styles, pairs, student_answers
from tests.checks.corpus import collected
from tests.checks.mutants import backprop_mutants


def measure(answers, seeds):
    """The cells of one row in each table."""
    outcomes, rejected, verdicts, times = [], 0, defaultdict(set), defaultdict(list)
    for answer in answers:
        diagnose(answer.exercise, answer.function)  # the rewrites of an equation are built on first use
        for seed in range(seeds):
            start = time.perf_counter()
            report = diagnose(answer.exercise, answer.function, seed)
            times[answer].append(1e3 * (time.perf_counter() - start))
            verdicts[answer].add(report.earned)
            if answer.kind:
                outcomes.append(answer.outcome(report))
            else:
                rejected += not report.passed
    right = sum(answer.kind is None for answer in answers)
    shares = [f"{share:.1%}" for share in np.mean(outcomes, axis=0)]
    if all(answer.kind == "?" for answer in answers):  # mutants are labelled by step alone
        shares[2:] = ["–", "–"]
    unsteady = sum(len(seen) > 1 for seen in verdicts.values())
    quality = [len(answers) - right, seeds, *shares, f"{rejected} of {right * seeds}", unsteady]
    # An endless loop is let run for as long as it takes to be sure, which is no measure of a diagnosis.
    medians = [np.median(ms) for answer, ms in times.items() if answer.kind != "never_finishes"]
    return quality, [f"{ms:.1f}" for ms in (np.mean(medians), np.percentile(medians, 95), max(medians))]


def table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print()


def main(seeds=200):
    fewer = max(1, seeds // 10)
    results = {
        "Common mistakes in `backprop`": measure(collected(student_answers), seeds),
        "Further mistakes in `backprop`": measure(
            backprop_answers.ANSWERS + other_styles.ANSWERS + forum_styles.ANSWERS, fewer
        ),
        "Pairs of common mistakes": measure(pairs.ANSWERS, fewer),
        "The lecture's other exercises": measure(exercise_answers.ANSWERS, fewer),
        "Mechanical mutants of `backprop`": measure(list(backprop_mutants()), fewer),
    }
    header = ["Answers", "Wrong", "Seeds", "Caught", "Located", "Named", "Misnamed", "Right rejected"]
    table([*header, "Marks vary with the seed"], [[name, *quality] for name, (quality, _) in results.items()])
    header = ["A diagnosis, in ms", "Mean", "95th percentile", "Slowest answer"]
    table(header, [[name, *speed] for name, (_, speed) in results.items()])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
