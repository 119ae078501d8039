"""From a submitted file to marks in nbgrader's gradebook.

choosing → matching → rebuilding → execution (in kernels/) → marking → gradebook, and results to read them back.
`command` runs a class through these steps; `extension` gives the same steps to `nbgrader autograde`.
"""
