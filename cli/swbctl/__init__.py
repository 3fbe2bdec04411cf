"""The command line, and the navigator."""
