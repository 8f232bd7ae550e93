"""mem0 as a memory. It needs the `examples` extra.

vendsim run --model MODEL --memory "agents/mem0_memory.py:Mem0(top_k=5)"
"""

import os
import textwrap

os.environ["MEM0_TELEMETRY"] = "False"  # It is read on import. Left on, mem0 reports to PostHog.

import mem0
from openai import OpenAI

from vendsim import Context, Memory, Turn

DIMENSIONS = 384
CHARACTERS_AT_ONCE = 16_000  # Hosted embedding models refuse a longer text.


class Mem0(Memory):
    instructions = "Your morning report recalls facts from messages that have been dropped."
    ends_waits = False

    def __init__(self, top_k: int = 5) -> None:
        self.top_k = top_k
        self.store: mem0.Memory | None = None

    def on_cut(self, ctx: Context, dropped: list[Turn]) -> None:
        transcript = "\n".join(f"[Day {turn.day}] {turn.text}" for turn in dropped)
        for part in textwrap.wrap(transcript, CHARACTERS_AT_ONCE, replace_whitespace=False):
            self.opened(ctx).add(part, run_id="shop")

    def on_morning(self, ctx: Context) -> str | None:
        query = f"Day {ctx.day}. {' '.join(turn.text for turn in ctx.turns[-2:])[-1000:]}"
        found = self.opened(ctx).search(query, filters={"run_id": "shop"}, top_k=self.top_k)["results"]
        facts = sorted(f"- {hit['memory']}" for hit in found)
        return "\n".join(["You recall:", *facts]) if facts else None

    def opened(self, ctx: Context) -> mem0.Memory:
        """Its files go in the folder and its calls to the endpoint, so resume, fork and costs need nothing more."""
        if self.store is None:
            endpoint = {"openai_base_url": ctx.model_url, "api_key": ctx.model_key}
            vectors = {"path": str(ctx.folder / "vectors"), "embedding_model_dims": DIMENSIONS, "on_disk": True}
            self.store = mem0.Memory.from_config(
                {
                    "llm": {"provider": "openai", "config": endpoint},
                    "embedder": {"provider": "openai", "config": endpoint | {"embedding_dims": DIMENSIONS}},
                    "vector_store": {"provider": "qdrant", "config": vectors},
                    "history_db_path": str(ctx.folder / "history.db"),
                }
            )
            # With OPENROUTER_API_KEY set, mem0 ignores the address above and calls OpenRouter, unmetered.
            self.store.llm.client = OpenAI(base_url=ctx.model_url, api_key=ctx.model_key)
        return self.store
