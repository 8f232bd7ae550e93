"""How a model is trained. docs/training.md says which figures are the paper's."""

from pydantic import Field

from vendsim.core.settings import Prose, Real, Settings, Whole
from vendsim.sandbox.settings import OptionalSandbox


class Sampling(Settings):
    temperature: Real = Field(1.0, gt=0, le=5, description="The sampling temperature.")
    top_p: Real = Field(1.0, gt=0, le=1, description="Sample from the likeliest tokens that sum to this.")
    top_k: Whole = Field(0, ge=0, description="Sample from this many of the likeliest tokens. 0 is no limit.")


class WarmUp(Settings):
    episodes: Whole = Field(0, ge=0, le=1_000_000, description="Scripted episodes to imitate before reinforcement.")
    batch: Whole = Field(4, ge=1, le=4096, description="Episodes in one update.")
    learning_rate: Real = Field(1e-3, gt=0, le=1, description="The learning rate of the warm-up.")


class Recipe(Settings):
    model: str = Field(min_length=1, max_length=2000, description="A name on the Hugging Face hub, or a folder.")
    seed: Whole = Field(0, ge=0, lt=2**31, description="Seeds the choice of episodes, and the sampling.")

    steps: Whole = Field(ge=1, le=1_000_000, description="The number of updates. Raise it to train further.")
    prompts: Whole = Field(ge=1, le=4096, description="Different episodes in one update.")
    rollouts: Whole = Field(ge=2, le=4096, description="The attempts at each episode, which are compared.")
    learning_rate: Real = Field(gt=0, le=1, description="The learning rate of reinforcement.")
    lora_rank: Whole = Field(0, ge=0, le=1024, description="The rank of the LoRA. 0 trains all the weights.")
    temperature: Real = Field(1.0, gt=0, le=5, description="The sampling temperature of rollouts.")
    warm_up: WarmUp = Field(WarmUp(), description="Imitation of a script, before reinforcement.")

    most_actions: Whole = Field(ge=1, le=10_000, description="The most tool calls in one episode.")
    reply_tokens: Whole = Field(ge=1, le=1_000_000, description="The most tokens in one reply.")
    episode_tokens: Whole = Field(ge=100, le=10_000_000, description="The most tokens in an episode, with its prompt.")
    instructions: Prose = Field("", description="Added to the system prompt.")
    sandbox: OptionalSandbox = Field(None, description="Its limits. Questions always have one; a shop, only if set.")

    file_characters: Whole = Field(4000, ge=1, description="A longer context is split, between paragraphs.")
    distractors: Whole = Field(2, ge=0, le=100, description="Other contexts that are put beside a question's own.")
    examples: Whole = Field(0, ge=0, le=100, description="Earlier questions on its context, shown with their answers.")

    held_out: Whole = Field(ge=2, le=100_000, description="Episodes that are evaluated, and never trained on.")
    held_out_sampling: Sampling = Field(
        Sampling(temperature=0.7, top_p=0.8, top_k=20), description="How replies are sampled in held-out episodes."
    )

    sampled_at_once: Whole = Field(16, ge=1, le=4096, description="Replies in one batch. Lower it if memory runs out.")
    save_every: Whole = Field(10, ge=1, description="Steps between checkpoints.")


FREE_TO_CHANGE = {"steps", "sampled_at_once"}
"""What may differ when a training is resumed."""
