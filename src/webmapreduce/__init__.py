"""MapReduce for the classroom."""
