"""What the lecture needs while it is being given.

This package has the check and the pictures for its closing slides. extension/ is the JupyterLab extension
that gives the keys, the catch-up and the speaker's window, since only the browser can write in a cell.
"""

from .digits import check_digits, show_digits, show_readings

__all__ = ["check_digits", "show_digits", "show_readings"]
