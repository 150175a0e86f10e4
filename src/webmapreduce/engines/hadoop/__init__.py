"""The Hadoop engine: our own tasks, run by Hadoop Streaming on YARN."""
