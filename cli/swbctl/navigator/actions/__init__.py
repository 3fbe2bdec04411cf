"""What the commands do. One that asks first opens its page at once, so that no key is lost."""
