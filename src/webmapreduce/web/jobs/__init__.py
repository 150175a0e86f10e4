"""Jobs and saved configurations: the workbench, the queue, the worker, and the pages that show results."""
