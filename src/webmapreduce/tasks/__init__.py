"""Run one map, combine or reduce task: records in, records and a report out."""
