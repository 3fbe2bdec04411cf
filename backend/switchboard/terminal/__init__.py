"""The one door to tmux."""
