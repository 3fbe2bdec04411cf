"""Wire types, the socket server and client, and the agent tools."""
