"""The commands that do more than send one request and print its answer."""
