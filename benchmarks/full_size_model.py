"""Writes a model folder with Qwen3-VL-8B's shape and no weights, for a GPU that cannot reach the model itself.

    python benchmarks/full_size_model.py DIR
    python benchmarks/training.py runs/demo --model DIR --random-weights

The tokenizer is SmolVLM's, so a page's text has another number of tokens than Qwen's own would give it.
"""

import argparse
import sys
from pathlib import Path

from transformers import AutoTokenizer, Qwen3VLConfig

sys.path.insert(0, str(Path(__file__).parents[1]))

from siteweaver_trainer.models import CPU_MODEL
from tests.trainer import tiny

_ROPE = {"rope_type": "default", "rope_theta": 5_000_000, "mrope_section": [24, 20, 20], "mrope_interleaved": True}
_TEXT = {
    "vocab_size": 151_936,
    "hidden_size": 4096,
    "intermediate_size": 12_288,
    "num_hidden_layers": 36,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "head_dim": 128,
    "rope_parameters": _ROPE,
}
_VISION = {
    "depth": 27,
    "hidden_size": 1152,
    "intermediate_size": 4304,
    "num_heads": 16,
    "out_hidden_size": 4096,
    "deepstack_visual_indexes": [8, 16, 24],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    tokenizer = AutoTokenizer.from_pretrained(CPU_MODEL, eos_token=tiny.END)
    processor = tiny.qwen_processor(tokenizer, 256 * 256, 4096 * 4096)
    config = Qwen3VLConfig(
        text_config=_TEXT, vision_config=_VISION, tie_word_embeddings=False, **tiny.qwen_token_ids(processor)
    )
    config.save_pretrained(folder)
    processor.save_pretrained(folder)


if __name__ == "__main__":
    main()
