"""Qwen3-VL and InternVL at a few thousand parameters, built from their configurations with nothing downloaded."""

import torch
import transformers as tf
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

CONTEXT = 1024
END = "<|im_end|>"


def _tokenizer(**named):
    """A token a byte."""
    letters = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({letter: number for number, letter in enumerate(letters)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(["<|endoftext|>", "<|im_start|>", END, *named.values()])
    return tf.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, eos_token=END, pad_token="<|endoftext|>", extra_special_tokens=named
    )


def _template(image):
    return (
        "{% for message in messages %}<|im_start|>{{ message.role + '\n' }}{% for part in message.content %}"
        f"{{{{ part.text if part.type == 'text' else '{image}' }}}}"
        "{% endfor %}<|im_end|>{{ '\n' }}{% endfor %}"
        "{% if add_generation_prompt %}<|im_start|>{{ 'assistant\n' }}{% endif %}"
    )


def _text(tokenizer):
    return {
        "vocab_size": len(tokenizer),
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "num_key_value_heads": 1,
        "head_dim": 16,
        "max_position_embeddings": CONTEXT,
        # Wide enough that the input matters to the output, and that a frozen head can be sure of a token.
        "initializer_range": 0.3,
    }


def qwen_processor(tokenizer, least_pixels, most_pixels):
    tokenizer.add_tokens(["<|vision_start|>", "<|vision_end|>", "<|image_pad|>", "<|video_pad|>"], special_tokens=True)
    return tf.Qwen3VLProcessor(
        tf.Qwen2VLImageProcessor(patch_size=16, size={"shortest_edge": least_pixels, "longest_edge": most_pixels}),
        tokenizer,
        tf.Qwen3VLVideoProcessor(),
        chat_template=_template("<|vision_start|><|image_pad|><|vision_end|>"),
    )


def qwen_token_ids(processor):
    names = (f"{kind}_token_id" for kind in ("image", "video", "vision_start", "vision_end"))
    return {name: getattr(processor, name) for name in names}


def _qwen():
    processor = qwen_processor(tokenizer := _tokenizer(), 32 * 32, 128 * 64)
    rope = {"rope_type": "default", "rope_theta": 10000, "mrope_section": [4, 2, 2], "mrope_interleaved": True}
    vision = {"depth": 2, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2, "out_hidden_size": 32}
    return processor, tf.Qwen3VLConfig(
        text_config=_text(tokenizer) | {"rope_parameters": rope},
        vision_config=vision
        | {"num_position_embeddings": 16, "deepstack_visual_indexes": [0, 1], "initializer_range": 0.3},
        **qwen_token_ids(processor),
    )


def _internvl():
    tokenizer = _tokenizer(
        start_image_token="<img>",
        end_image_token="</img>",
        context_image_token="<IMG_CONTEXT>",
        video_token="<video>",
    )
    processor = tf.InternVLProcessor(
        tf.GotOcr2ImageProcessor(size={"height": 32, "width": 32}, max_patches=2),
        tokenizer,
        tf.InternVLVideoProcessor(),
        image_seq_length=4,
        chat_template=_template("<IMG_CONTEXT>\n"),
    )
    vision = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    return processor, tf.InternVLConfig(
        text_config=_text(tokenizer) | {"model_type": "qwen2"},
        vision_config=vision | {"image_size": 32, "patch_size": 8},
        image_token_id=processor.image_token_id,
        image_seq_length=4,
        tie_word_embeddings=False,
    )


FAMILIES = {"qwen3-vl": _qwen, "internvl": _internvl}


def build(family, folder):
    processor, config = FAMILIES[family]()
    torch.manual_seed(0)
    model = tf.AutoModelForImageTextToText.from_config(config)
    tokenizer = processor.tokenizer
    model.generation_config.update(eos_token_id=tokenizer.eos_token_id, pad_token_id=tokenizer.pad_token_id)
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return str(folder)
