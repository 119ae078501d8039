"""From a submitted file to marks in nbgrader's gradebook.

choosing → recognising → matching → planning → execution (in kernels/) → marking → showing → gradebook.
`grader` takes one submission through these steps, and `results` reads the marks back.
`command` grades a class; `extension` gives the same steps to `nbgrader autograde`.
"""
