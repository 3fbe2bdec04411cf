"""The sidebar's own screen: projects, their tasks, and what needs repair."""
