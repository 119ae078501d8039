"""A report in a real JupyterLab."""

import nbformat

ANSWER = """\
from backprop_course.checks import check

def hidden_delta(W_next, delta_next, z, sigma_prime):
    print("$<b>mine</b>$")
    return (W_next @ delta_next) * sigma_prime(z)

check("hidden_delta", hidden_delta)"""


def test_a_failed_check_shows_its_report_once_in_the_theme_s_colours_and_without_a_traceback(lab):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(ANSWER)], metadata=kernel)
    nbformat.write(notebook, lab.folder / "report.ipynb")
    lab.open("report.ipynb")
    lab.run_all()
    output = lab.cell(0).locator(".jp-OutputArea")
    output.get_by_text("CheckFailed").wait_for()
    card = output.locator(".backprop-report")
    card.get_by_text("What your function printed").click()
    text = output.inner_text()
    assert text.count("Transpose missing") == text.count("return (W_next @ delta_next)") == 1
    assert "$<b>mine</b>$" in text
    assert "Traceback" not in text
    assert "backprop_course" not in text
    colours = []
    for theme in ("dark", "light"):
        lab.set_theme(theme)
        colours.append(card.evaluate("node => getComputedStyle(node).color"))
    assert colours[0] != colours[1]
