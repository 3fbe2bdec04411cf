"""Git worktrees, checkpoints and containers."""
