"""What an agent may ask of Muster over MCP. It answers; it never enforces."""
