"""Reading and wording of email, and web search."""
