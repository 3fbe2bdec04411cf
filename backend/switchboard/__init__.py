"""Switchboard's library and per-user backend."""
