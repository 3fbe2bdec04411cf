"""What runs beside an agent, and the files through which it reaches the backend."""
