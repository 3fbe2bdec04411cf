"""The tray, its notifications and the windows of views."""
