"""The trainer: fine-tunes a student, and runs one in this process."""
