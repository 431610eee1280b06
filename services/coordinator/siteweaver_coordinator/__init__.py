"""Owns runs: the plan, the report and the public files."""
