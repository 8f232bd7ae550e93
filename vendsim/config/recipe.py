"""How a model is trained. docs/training.md says which figures are the paper's."""

from pydantic import Field

from vendsim.core.settings import Prose, Real, Settings, Whole
from vendsim.sandbox.settings import OptionalSandbox


class Sampling(Settings):
    temperature: Real = Field(1.0, gt=0, le=5)
    top_p: Real = Field(1.0, gt=0, le=1)
    top_k: Whole = Field(0, ge=0, description="0 is no limit.")


class WarmUp(Settings):
    episodes: Whole = Field(0, ge=0, le=1_000_000, description="Scripted episodes to imitate before reinforcement.")
    batch: Whole = Field(4, ge=1, le=4096, description="Episodes in one update.")
    learning_rate: Real = Field(1e-3, gt=0, le=1)


class Recipe(Settings):
    model: str = Field(min_length=1, max_length=2000, description="A name on the Hugging Face hub, or a folder.")
    seed: Whole = Field(0, ge=0, lt=2**31)

    steps: Whole = Field(ge=1, le=1_000_000, description="Updates. Raise it to continue a finished training.")
    prompts: Whole = Field(ge=1, le=4096, description="Different episodes in one update.")
    rollouts: Whole = Field(ge=2, le=4096, description="Attempts at each, which are compared with each other.")
    learning_rate: Real = Field(gt=0, le=1)
    lora_rank: Whole = Field(0, ge=0, le=1024, description="0 trains all the weights.")
    temperature: Real = Field(1.0, gt=0, le=5)
    warm_up: WarmUp = WarmUp()

    most_actions: Whole = Field(ge=1, le=10_000, description="Tool calls in one episode.")
    reply_tokens: Whole = Field(ge=1, le=1_000_000, description="The maximum in one reply.")
    episode_tokens: Whole = Field(ge=100, le=10_000_000, description="The maximum in one episode, with its prompt.")
    instructions: Prose = Field("", description="Added to the system prompt.")
    sandbox: OptionalSandbox = Field(None, description="Its limits. Questions always have one; a shop, only if set.")

    file_characters: Whole = Field(4000, ge=1, description="A longer context is split, between paragraphs.")
    distractors: Whole = Field(2, ge=0, le=100, description="Other contexts that are put beside a question's own.")
    examples: Whole = Field(0, ge=0, le=100, description="Earlier questions on its context, shown with their answers.")

    held_out: Whole = Field(ge=2, le=100_000, description="Episodes that are evaluated, and never trained on.")
    held_out_sampling: Sampling = Sampling(temperature=0.7, top_p=0.8, top_k=20)

    sampled_at_once: Whole = Field(16, ge=1, le=4096, description="Lower it if memory runs out.")
    save_every: Whole = Field(10, ge=1, description="Steps between checkpoints.")


FREE_TO_CHANGE = {"steps", "sampled_at_once"}
"""What may differ when a training is resumed."""
