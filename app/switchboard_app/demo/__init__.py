"""A scripted agent that needs no account, and the demo that shows Switchboard with it."""
