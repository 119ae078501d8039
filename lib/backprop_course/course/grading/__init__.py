"""From a submitted file to marks in nbgrader's gradebook.

choosing → recognising → matching → planning → execution (in kernels/) → marking → showing → gradebook.
`grader` takes one submission through these steps, and `results` reads the marks back.
`backprop grade` (../grade.py) does a whole class; `extension` gives the same steps to `nbgrader autograde`.
"""
