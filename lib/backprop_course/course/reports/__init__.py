"""A student's feedback page and the instructor's class page. Each is one file that needs no network."""
