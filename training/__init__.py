"""Training a student: from labels or the store to a folder. Start at `course.py`. Only the fitting needs torch."""
