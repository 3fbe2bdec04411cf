"""Times Switchboard beside ccmanager and bare tmux. `packaging/benchmark` runs it."""
