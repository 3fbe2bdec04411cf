"""The tools that agents call, served over MCP."""
