"""Plain types and pure tables. Nothing here does I/O."""
