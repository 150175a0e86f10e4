"""Run one untrusted command under limits. docs/security.md gives the model."""
