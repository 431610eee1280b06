"""Describing and proposing, by M1."""
