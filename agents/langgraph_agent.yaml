# An agent on LangGraph. It needs the `examples` extra, and --model.
command: python langgraph_agent.py
