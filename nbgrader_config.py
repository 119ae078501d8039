"""nbgrader's settings for this course. docs/instructors.md explains them."""

c = get_config()

c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "assignments"

# What one submission may use. These are the defaults.
# c.Grading.cell_seconds = 20
# c.Grading.notebook_seconds = 900
# c.Grading.memory_mb = 2048
# c.Grading.disk_mb = 256

# Where submitted code can't be confined (macOS, Windows), this runs it with all of your own rights.
# Read docs/confinement.md first.
# c.Grading.trust_submissions = True

# A submission whose timestamp is past the due date loses nothing, unless you choose a penalty.
# c.LateSubmissionPlugin.penalty_method = "zero"

# The rest makes nbgrader's own commands and formgrader's buttons behave as `backprop` does.

# Releasing: refuse to hand out a solution, a hidden test or a rubric.
c.GenerateAssignment.preprocessors = ["backprop_course.course.release.GuardedRelease"]
c.ExchangeFactory.release_assignment = "backprop_course.course.release.ReleaseUntouched"

# Grading: the exporter repairs, runs and scores each notebook, in place of nbgrader's preprocessors.
c.Autograde.exporter_class = "backprop_course.course.grading.extension.GradingExporter"
c.Autograde.sanitize_preprocessors = []
c.Autograde.autograde_preprocessors = ["nbgrader.preprocessors.AssignLatePenalties"]
c.Autograde.permissions = 644  # Windows can't replace a read-only file when a submission is graded again

# Feedback: built from the marks and the checker's findings, never from the notebook with its hidden tests.
c.GenerateFeedback.exporter_class = "backprop_course.course.reports.exporter.FeedbackExporter"
c.GenerateFeedback.preprocessors = []
