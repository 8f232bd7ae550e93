"""A Transformers model: loading it, spelling a chat in its tokens, and sampling its replies."""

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
    def __init__(self, source: str | Path, recipe: Recipe, learns: bool = True) -> None:
        self._recipe = recipe
        self._tokenizing = Lock()
        # Updates of a millionth would be rounded away in half precision, but a LoRA's own weights are kept in full.
        precision = torch.bfloat16 if (recipe.lora_rank or not learns) and has_bfloat16() else torch.float32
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
            self._end = self._encode(self._rest_of_turn(""))[0]
        except TemplateError as error:
            raise InputError(f"--model: the chat template of {source} refuses our prompt: {error}") from None

    def opening(self, messages: list[Wire]) -> Tokens:
        return self._encode(self._render(messages))

    def after(self, reply: Tokens, result: str) -> Tokens:
        tokens = self._encode(self._rest_of_turn(result))
        return tokens[1:] if reply[-1] == self._end else tokens

    def reply_of(self, text: str) -> Tokens:
        return [*self._encode(text), self._end]

    def text_of(self, tokens: Tokens) -> str:
        with self._tokenizing:
            return str(self.tokenizer.decode(tokens, skip_special_tokens=True))

    def count(self, text: str) -> int:
        return len(self._encode(text))

    def sample(self, prompts: list[Tokens], sampling: Sampling) -> list[Tokens]:
        """Prompts of like length go together, which saves padding."""
        order = sorted(range(len(prompts)), key=lambda index: len(prompts[index]))
        size = self._recipe.sampled_at_once
        replies: dict[int, Tokens] = {}
        for chunk in (order[start : start + size] for start in range(0, len(order), size)):
            replies.update(zip(chunk, self._generate([prompts[index] for index in chunk], sampling), strict=True))
        return [replies[index] for index in range(len(prompts))]

    def lora(self) -> Any:
        rank = self._recipe.lora_rank
        config = LoraConfig(r=rank or 1, lora_alpha=2 * rank, target_modules="all-linear", task_type="CAUSAL_LM")
        return config if rank else None

    def save(self, folder: Path) -> None:
        """As plain weights that any server loads, and whole or not at all."""
        draft = folder.with_name(f"{folder.name}.partial")
        self.model = self.model.merge_and_unload() if isinstance(self.model, PeftModel) else self.model
        self.model.config.use_cache = True
        self.model.save_pretrained(draft)
        self.tokenizer.save_pretrained(draft)
        draft.replace(folder)

    def _generate(self, prompts: list[Tokens], sampling: Sampling) -> list[Tokens]:
        ends = {"eos_token_id": self._end, "pad_token_id": self.tokenizer.pad_token_id}
        # The model's own defaults would skew the samples away from the chances that the loss is computed on.
        plain = {"do_sample": True, "repetition_penalty": 1.0, "min_p": None, "use_cache": True}
        was_training = self.model.training
        self.model.eval()
        batch = self._batch(prompts)
        most = self._recipe.reply_tokens
        written = self.model.generate(**batch, **ends, **plain, **vars(sampling), max_new_tokens=most)
        self.model.train(was_training)
        replies = written[:, batch["input_ids"].shape[1] :].tolist()
        return [reply[: reply.index(self._end) + 1] if self._end in reply else reply for reply in replies]

    def _batch(self, prompts: list[Tokens]) -> dict[str, Any]:
        """The start that all share is most of each prompt. It is read once, and the padding goes after it."""
        shared = _shared_length(prompts) if self._attends_to_all else 0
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
    def _attends_to_all(self) -> bool:
        """A sliding window or a recurrent layer would take padding in the middle for text."""
        return {type(layer) for layer in DynamicCache(config=self.model.config).layers} == {DynamicLayer}

    def _rest_of_turn(self, result: str) -> str:
        """What the chat template writes after a reply's text, up to the start of the next reply."""
        said = [("system", "Answer."), ("user", "Begin."), ("assistant", _REPLY), ("user", result)]
        return self._render([{"role": role, "content": text} for role, text in said]).partition(_REPLY)[2]

    def _render(self, messages: list[Wire]) -> str:
        return str(self.tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True))

    def _encode(self, text: str) -> Tokens:
        with self._tokenizing:
            return list(self.tokenizer.encode(text, add_special_tokens=False))


def _shared_length(prompts: list[Tokens]) -> int:
    """Each keeps at least its last token, which sampling starts from."""
    most = min(map(len, prompts)) - 1
    return next((place for place in range(most) if len({prompt[place] for prompt in prompts}) > 1), most)


def has_bfloat16() -> bool:
    """Emulated, it is slower than full precision."""
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return not torch.accelerator.is_available() and bool(torch.cpu._is_avx512_bf16_supported())
