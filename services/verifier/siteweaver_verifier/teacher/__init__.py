"""M2's part in post-verification: the independent judgement, and reconstruction."""
