"""The SQLite store: its schema, and one small module for each narrow writer."""
