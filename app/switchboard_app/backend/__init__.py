"""The backend's process."""
