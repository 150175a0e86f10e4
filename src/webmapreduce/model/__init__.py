"""What a job is, and what comes of it. Plain data: nothing here reads or writes."""
