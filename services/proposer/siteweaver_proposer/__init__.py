"""Turns a map into prior samples and tasks."""
