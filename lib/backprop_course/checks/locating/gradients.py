"""Judging an answer that returns all of a network's gradients: its layout, its numbers, and any crash."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..cases import crashed, describe, with_crash
from ..report import INTERFACE, Finding, Verdict, named
from ..running.student import Call, Student
from . import backward, crashes, layout
from .attempt import Attempt
from .backward import STEPS
from .forward import first_astray
from .problem import Problem

_SEEN_IN_OPERATIONS = ("broadcast_column_vs_flat", "elementwise_instead_of_matmul", "matmul_instead_of_elementwise")


def judge(student: Student, calls: Sequence[Call], problems: Sequence[Problem]) -> Verdict:
    attempts, about_layout = _attempts(calls, problems)
    if not attempts:
        return Verdict(about_layout, frozenset(STEPS), void=True)
    verdict = _follow(student, attempts)
    findings, unnamed = verdict.findings, {finding.step for finding in verdict.findings if finding.mistake is None}
    if any(finding.mistake == "depth_hardcoded" for finding in findings):
        return verdict
    if unnamed >= {"weight_gradient", "bias_gradient"} and not about_layout and not any(p.ordinary for p in problems):
        # Where only equal widths have run, the shapes cannot show that the lists are the wrong way round.
        turned = _follow(student, [attempt.reversed() for attempt in attempts])
        if turned.doubt + 1 < verdict.doubt:
            return replace(turned, findings=[*turned.findings, named(INTERFACE, "lists_reversed")])
    if unnamed == {"weight_gradient"} and any(finding.mistake == "lists_reversed" for finding in about_layout):
        # δs in the wrong order meet the wrong activations, which is no second mistake.
        findings = [finding for finding in findings if finding.mistake]
        return replace(verdict, findings=[*findings, *about_layout], repeated=verdict.repeated | unnamed)
    if unnamed & {"weight_gradient", "bias_gradient"}:
        about_layout = [finding for finding in about_layout if finding.mistake != "extra_entry"]
    return replace(verdict, findings=[*findings, *about_layout])


def _attempts(calls: Sequence[Call], problems: Sequence[Problem]) -> tuple[list[Attempt], list[Finding]]:
    wanted = "two lists, `grad_weights, grad_biases`" if "weights" in calls[0].case else "`grad_w, grad_b`"
    lists, findings, _ = layout.read_parameters([call.result for call in calls], problems, wanted)
    return [Attempt(problem, call, *pair) for problem, call, pair in zip(problems, calls, lists) if pair], findings


def _follow(student: Student, attempts: Sequence[Attempt]) -> Verdict:
    wrong, problems = [not attempt.right for attempt in attempts], [attempt.problem for attempt in attempts]
    if not any(wrong):
        return Verdict()
    misshapen = [attempt.misshapen for attempt in attempts]
    if (name := crashes.corner(problems, misshapen)) and name != "single_output_assumed":
        where = f"The gradients have the wrong shapes for {describe(problems[misshapen.index(True)].case)}."
        rest = _follow(student, [attempt for attempt in attempts if not attempt.misshapen])
        return replace(rest, findings=[*rest.findings, named(INTERFACE, name, where)])
    verdict = backward.follow(attempts)
    if any(finding.mistake in (None, "summed_over_nodes", "bias_gradient_collapsed") for finding in verdict.findings):
        if finding := crashes.misuse(student, problems[0]):
            return Verdict([finding], frozenset(STEPS[1:]))
        if (name := crashes.corner(problems, wrong)) == "fails_without_hidden_layer":
            where = f"The gradients are wrong for {describe(problems[wrong.index(True)].case)}."
            return Verdict([named(INTERFACE, name, where)])
    return verdict


def add_crash(student: Student, calls: Sequence[Call], problems: Sequence[Problem], verdict: Verdict) -> Verdict:
    """The verdict on the calls that ran, with the first crash among all the `calls`."""
    call, problem = next(pair for pair in zip(calls, problems) if pair[0].crash)
    crash = crashes.locate(student, call, problem)
    broken = [bool(c.crash) or all(a.misshapen for a in _attempts([c], [p])[0]) for c, p in zip(calls, problems)]
    name = crashes.corner(problems, broken)
    if name and (name, crash.mistake) != ("single_output_assumed", "broadcast_column_vs_flat"):
        sound = [i for i, failed in enumerate(broken) if not failed]
        verdict = judge(student, [calls[i] for i in sound], [problems[i] for i in sound])
        return replace(verdict, findings=[*verdict.findings, crashed(INTERFACE, call, name)])
    findings, unsure = verdict.findings, verdict.unsure
    if crash.mistake in (*_SEEN_IN_OPERATIONS, "layer_skipped"):
        findings = [finding for finding in findings if finding.mistake not in (None, "wrong_structure")]
    if not any(p.L > 2 and not p.narrow for p, failed in zip(problems, broken) if not failed) and not findings:
        attempt = Attempt(problem, call, {}, {})
        forward_is_right = attempt.activated.size and not first_astray(attempt, problem.true_pass)
        unsure = frozenset(STEPS[1:] if forward_is_right and crash.step != "forward" else STEPS)
    elif not verdict.findings and not crash.mistake and crashes.widths_differ(problems, broken):
        crash = crashed(INTERFACE, call, "assumes_equal_widths")
    return replace(verdict, findings=with_crash(findings, crash, call), unsure=unsure)
