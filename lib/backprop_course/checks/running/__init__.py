"""Running a student's function, and observing what it does."""
