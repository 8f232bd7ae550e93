# An agent on the OpenAI Agents SDK. It needs the `examples` extra, and --model.
command: python openai_sdk.py
