"""The files of a learning management system (LMS): its download of submissions, and its gradebook."""
