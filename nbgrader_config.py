"""nbgrader's settings for this course. docs/instructors.md explains them."""

c = get_config()

c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "assignments"
