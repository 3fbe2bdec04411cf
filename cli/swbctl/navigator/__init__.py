"""The sidebar of a view, and its popups: they draw the backend's status and send it requests."""
