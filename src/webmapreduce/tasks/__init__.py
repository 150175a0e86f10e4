"""Run one map or reduce task: records in, records and a report out."""
