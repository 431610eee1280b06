"""Drives a browser through tasks, and replays trajectories."""
