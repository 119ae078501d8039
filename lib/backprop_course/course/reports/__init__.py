"""Results for people to read: a student's feedback, and the instructor's summary, table and class page."""
