"""Run jobs in a chain or a loop, on any engine."""
