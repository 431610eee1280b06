"""Decides which candidate trajectories become pairs."""
