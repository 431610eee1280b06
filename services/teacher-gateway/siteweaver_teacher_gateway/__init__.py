"""The teacher gateway: every call to a teacher model, with its limits, retries, cache and budget."""
