"""Running the course: building assignments, handing them out, grading them. All that knows nbgrader."""
