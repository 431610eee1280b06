"""What services share about teachers: the client that every judgement asks through, and a run's account."""
