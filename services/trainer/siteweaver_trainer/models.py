"""Choosing a base model, seeing that it fits, and loading it."""

import gc
import inspect
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoModelForImageTextToText, AutoProcessor

from siteweaver.errors import BadInputError
from siteweaver.runtime.run_store import digest
from siteweaver_trainer import hardware
from siteweaver_trainer.attention import IN_BLOCKS

GPU_MODEL = "Qwen/Qwen3-VL-8B-Instruct"
CPU_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"

MOST_TOKENS = 8192
"""Of one sample, images and answer included."""

transformers.logging.disable_progress_bar()
transformers.logging.set_verbosity_error()
# Samples are not padded, and cuDNN's attention builds and keeps a plan for each length that it meets.
torch.backends.cuda.enable_cudnn_sdp(False)


def default_model() -> str:
    return GPU_MODEL if hardware.has_gpu() else CPU_MODEL


def located(model: str) -> str:
    """A name that means the same from any working directory."""
    return str(Path(model).resolve()) if Path(model).is_dir() else model


def public_name(model: str) -> str:
    return Path(model).name if Path(model).is_absolute() else model


def version(model: str) -> str:
    """Changes when a model's folder does."""
    files = sorted(path for path in Path(model).iterdir() if path.is_file()) if Path(model).is_dir() else []
    return digest(json.dumps([(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]).encode())


def require_fit(model: str, training: bool, processes: int = 1) -> None:
    """Refuse a model that is too large. This fetches its configuration alone."""
    with _loading(model), torch.device("meta"):
        skeleton = AutoModelForImageTextToText.from_config(
            AutoConfig.from_pretrained(model, trust_remote_code=False), trust_remote_code=False
        )
    if not {"mm_encoder_outputs", "logits_to_keep"} <= inspect.signature(skeleton.forward).parameters.keys():
        raise BadInputError(
            f"Transformers cannot run {model}'s vision tower apart from its language model, as Siteweaver must."
        )
    parameters = sum(parameter.numel() for parameter in skeleton.parameters())
    needed = parameters * hardware.precision().itemsize
    if training:
        needed += activation_bytes(skeleton.config, context_length(skeleton.config), recompute=True)
    needed *= 1 if hardware.has_gpu() else processes
    # An earlier model is held by reference cycles, and its memory by torch's allocator.
    gc.collect()
    torch.cuda.empty_cache()
    if needed > (free := hardware.free_memory()):
        raise BadInputError(
            f"{public_name(model)} has {parameters / 1e9:.1f} billion parameters and needs about "
            f"{needed / hardware.GIB:.1f} GiB, but {free / hardware.GIB:.1f} GiB of "
            f"{'GPU ' * hardware.has_gpu()}memory is free. Its weights were not fetched. "
            "Choose a smaller --model, or a larger machine."
        )


def context_length(config: Any) -> int:
    return min(MOST_TOKENS, int(getattr(config.get_text_config(), "max_position_embeddings", MOST_TOKENS)))


def activation_bytes(config: Any, tokens: int, recompute: bool) -> int:
    """An estimate of what the backward pass keeps of one sample."""
    text = config.get_text_config()
    layer = 12 * text.hidden_size + 4 * getattr(text, "intermediate_size", 4 * text.hidden_size)
    kept = text.num_hidden_layers * (text.hidden_size if recompute else layer) + 2 * layer
    return int(tokens * kept * hardware.precision().itemsize)


def image_options(model: str) -> dict[str, Any]:
    """On a CPU, one tile an image: the vision tower's cost goes by tiles. Processors have two names for that."""
    if hardware.has_gpu():
        return {}
    images = load_processor(model).image_processor
    options: dict[str, Any] = {
        name: False for name in ("do_image_splitting", "crop_to_patches") if hasattr(images, name)
    }
    if tile := getattr(images, "max_image_size", None):
        # Otherwise the image is enlarged for splitting, and then shrunk to the tile.
        options["size"] = dict(tile)
    return options


def load_processor(model: str) -> Any:
    with _loading(model):
        processor = AutoProcessor.from_pretrained(model, trust_remote_code=False)
    if not (getattr(processor, "image_token", None) and processor.chat_template):
        raise BadInputError(f"{model} has no processor for chats with images. Choose a model such as {CPU_MODEL}.")
    return processor


def load_model(model: str) -> Any:
    in_blocks = not hardware.has_gpu() and hardware.precision() == torch.bfloat16
    with _loading(model):
        loaded = AutoModelForImageTextToText.from_pretrained(
            model,
            dtype=hardware.precision(),
            device_map=hardware.device(),
            attn_implementation=IN_BLOCKS if in_blocks else None,
        )
    return loaded.requires_grad_(False)


@contextmanager
def _loading(model: str) -> Iterator[None]:
    if model.startswith((".", "/")) and not Path(model).is_dir():
        raise BadInputError(f"There is no model folder {model}. Give --model the folder, or a Hugging Face name.")
    try:
        yield
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0][:300]
        raise BadInputError(
            f"Cannot load {model} as a vision-language model: {reason}\n"
            f"Give --model a folder or a Hugging Face name in Transformers' own format: {GPU_MODEL}, "
            f"OpenGVLab/InternVL3-8B-hf or {CPU_MODEL}, for example."
        ) from error
