"""Examines this host's set-up, and gives a remedy for each fault."""
