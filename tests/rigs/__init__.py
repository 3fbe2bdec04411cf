"""What the tests are run on: a scratch instance, a terminal, and scripted models."""
