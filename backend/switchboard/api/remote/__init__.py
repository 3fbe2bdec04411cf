"""Other hosts: each is another backend, reached through the user's own OpenSSH."""
