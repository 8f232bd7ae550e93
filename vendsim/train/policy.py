"""A Transformers model: loading it, applying its chat template, and sampling its replies."""

from pathlib import Path
from threading import Lock
from typing import Any

import torch
from jinja2 import TemplateError
from peft import LoraConfig, PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache, DynamicLayer

from vendsim.config.recipe import Recipe, Sampling
from vendsim.core.errors import InputError
from vendsim.core.text import shorten
from vendsim.models.dialects import Wire
from vendsim.train.rollout import Tokens

_REPLY = "[a reply]"


class Policy:
    def __init__(self, source: str | Path, recipe: Recipe, trainable: bool = True) -> None:
        self._recipe = recipe
        self._tokenizing = Lock()
        # Updates of a millionth would be rounded away in half precision, but a LoRA's own weights are kept in full.
        trains_all_weights = trainable and not recipe.lora_rank
        precision = torch.bfloat16 if has_bfloat16() and not trains_all_weights else torch.float32
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(source)
            self.model = AutoModelForCausalLM.from_pretrained(source, dtype=precision)
        except (OSError, ValueError) as error:
            cause = shorten(str(error).partition("\n")[0], 300)
            raise InputError(f"--model: {source} is no Transformers model on the hub or in a folder: {cause}") from None
        if not self.tokenizer.chat_template:
            raise InputError(f"--model: {source} has no chat template. Choose an instruction-tuned model.")
        self.model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        try:
            self._end_of_turn = self._encode(self._rest_of_turn(""))[0]
        except TemplateError as error:
            raise InputError(f"--model: the chat template of {source} refuses our prompt: {error}") from None

    def encode_prompt(self, messages: list[Wire]) -> Tokens:
        return self._encode(self._render(messages))

    def encode_result(self, reply: Tokens, result: str) -> Tokens:
        tokens = self._encode(self._rest_of_turn(result))
        return tokens[1:] if reply[-1] == self._end_of_turn else tokens

    def encode_reply(self, text: str) -> Tokens:
        return [*self._encode(text), self._end_of_turn]

    def decode(self, tokens: Tokens) -> str:
        with self._tokenizing:
            return str(self.tokenizer.decode(tokens, skip_special_tokens=True))

    def count_tokens(self, text: str) -> int:
        return len(self._encode(text))

    def sample(self, prompts: list[Tokens], sampling: Sampling) -> list[Tokens]:
        """Prompts of similar length are batched together, which saves padding."""
        order = sorted(range(len(prompts)), key=lambda index: len(prompts[index]))
        size = self._recipe.sampled_at_once
        replies: dict[int, Tokens] = {}
        for chunk in (order[start : start + size] for start in range(0, len(order), size)):
            replies.update(zip(chunk, self._generate([prompts[index] for index in chunk], sampling), strict=True))
        return [replies[index] for index in range(len(prompts))]

    def lora_config(self) -> Any:
        rank = self._recipe.lora_rank
        if not rank:
            return None
        return LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear", task_type="CAUSAL_LM")

    def load_checkpoint(self, checkpoint: str) -> None:
        if self._recipe.lora_rank:
            self.model = PeftModel.from_pretrained(self.model, checkpoint)
        else:
            self.model = AutoModelForCausalLM.from_pretrained(checkpoint, dtype=self.model.dtype)

    def save(self, folder: Path) -> None:
        """As plain weights that any server loads, and whole or not at all."""
        draft = folder.with_name(f"{folder.name}.partial")
        if isinstance(self.model, PeftModel):
            self.model = self.model.merge_and_unload()
        self.model.config.use_cache = True
        self.model.save_pretrained(draft)
        self.tokenizer.save_pretrained(draft)
        draft.replace(folder)

    def _generate(self, prompts: list[Tokens], sampling: Sampling) -> list[Tokens]:
        was_training = self.model.training
        self.model.eval()
        batch = self._batch(prompts)
        generated = self.model.generate(
            **batch,
            **sampling.model_dump(),
            max_new_tokens=self._recipe.reply_tokens,
            eos_token_id=self._end_of_turn,
            pad_token_id=self.tokenizer.pad_token_id,
            use_cache=True,
            # The model's own defaults would skew the samples away from the probabilities that the loss uses.
            do_sample=True,
            repetition_penalty=1.0,
            min_p=None,
        )
        self.model.train(was_training)
        replies = generated[:, batch["input_ids"].shape[1] :].tolist()
        end = self._end_of_turn
        return [reply[: reply.index(end) + 1] if end in reply else reply for reply in replies]

    def _batch(self, prompts: list[Tokens]) -> dict[str, Any]:
        """The common prefix is most of each prompt, so it is computed once, and the padding goes after it."""
        shared = _common_prefix_length(prompts) if self._has_full_attention else 0
        longest = max(map(len, prompts))
        device = self.model.device

        def padded(row: Tokens, pad: int) -> Tokens:
            return row[:shared] + [pad] * (longest - len(row)) + row[shared:]

        ids = torch.tensor([padded(prompt, self.tokenizer.pad_token_id) for prompt in prompts], device=device)
        mask = torch.tensor([padded([1] * len(prompt), 0) for prompt in prompts], device=device)
        batch = {"input_ids": ids, "attention_mask": mask}
        if shared:
            with torch.no_grad():
                read = self.model(input_ids=ids[:1, :shared], use_cache=True, logits_to_keep=1)
            batch["cache"] = read.past_key_values
            batch["cache"].batch_repeat_interleave(len(prompts))
        return batch

    @property
    def _has_full_attention(self) -> bool:
        """A sliding window or a recurrent layer would take padding in the middle for text."""
        return {type(layer) for layer in DynamicCache(config=self.model.config).layers} == {DynamicLayer}

    def _rest_of_turn(self, result: str) -> str:
        """What the chat template writes after a reply's text, up to the start of the next reply."""
        turns = [("system", "Answer."), ("user", "Begin."), ("assistant", _REPLY), ("user", result)]
        return self._render([{"role": role, "content": text} for role, text in turns]).partition(_REPLY)[2]

    def _render(self, messages: list[Wire]) -> str:
        return str(self.tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True))

    def _encode(self, text: str) -> Tokens:
        with self._tokenizing:
            return list(self.tokenizer.encode(text, add_special_tokens=False))


def _common_prefix_length(prompts: list[Tokens]) -> int:
    """Each keeps at least its last token, which sampling starts from."""
    limit = min(map(len, prompts)) - 1
    return next((index for index in range(limit) if len({prompt[index] for prompt in prompts}) > 1), limit)


def has_bfloat16() -> bool:
    """Emulated, it is slower than full precision."""
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return not torch.accelerator.is_available() and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
