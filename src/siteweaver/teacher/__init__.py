"""What services share about teachers: the client that every judgement asks through, its prompts' parts, the account."""

TAUGHT = ("teacher", "student", "user")
"""The sources of the tasks that teachers execute and judge."""
