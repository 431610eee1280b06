"""What a run may take when nothing says otherwise."""

DEFAULT_LIMIT = 200
"""Of states, and of tasks."""
DEFAULT_BUDGET_USD = 5.0
