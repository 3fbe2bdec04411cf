"""What the backend does for each request. The rules are in `workflow`, not here."""
