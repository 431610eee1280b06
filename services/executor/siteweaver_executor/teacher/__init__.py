"""Doing a task with teachers: M1 acts, and M2 refines the task and its trajectory together."""
