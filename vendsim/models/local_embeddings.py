"""all-MiniLM-L6-v2 on the CPU. It is downloaded once, on first use (23 MB)."""

import json
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from vendsim.core.errors import Paused

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
LONGEST_TOKENS = 256
_loading = threading.Lock()


def embed_locally(texts: Sequence[str]) -> list[list[float]]:
    with _loading:
        tokenizer, session = _load()
    vectors = []
    # One at a time: padding to a batch would make a text's vector depend on its neighbours.
    for text in texts:
        ids = np.array([list(tokenizer.encode(text).ids)], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors.append(session.run(None, feed)[0][0].mean(axis=0).tolist())
    return vectors


@cache
def _load() -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    settings = json.loads(Path(_download("tokenizer.json")).read_text(encoding="utf-8"))
    settings["padding"] = None
    settings["truncation"]["max_length"] = LONGEST_TOKENS
    tokenizer: Any = Tokenizer.from_str(json.dumps(settings))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(_download("onnx/model_quantized.onnx"), options, ["CPUExecutionProvider"])
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer, session  # tokenizers 1.0 has this step


def _download(name: str) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(REPOSITORY, name), str):
        return cached
    try:
        return hf_hub_download(REPOSITORY, name)
    except Exception as error:  # Its errors have no common base, and all of them mean the same to us.
        raise Paused(f"Could not download the embedding model {REPOSITORY} from huggingface.co: {error}") from error
