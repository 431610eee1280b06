import os

os.environ.update(DISABLE_VERSION_CHECK="1")

from llamafactory.data import get_dataset, get_template_and_fix_tokenizer
from llamafactory.hparams import DataArguments, ModelArguments
from transformers import AutoTokenizer, CLIPImageProcessor, LlavaProcessor, Seq2SeqTrainingArguments

from siteweaver.formats.llamafactory import export_llamafactory

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
IMAGE_TOKENS = 4


def test_its_loader_tokenises_every_row_with_one_placeholder_an_image(exported, tmp_path):
    folder, counts = exported(export_llamafactory)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    pictures = CLIPImageProcessor(size={"shortest_edge": 28}, crop_size={"height": 28, "width": 28})
    processor = LlavaProcessor(pictures, tokenizer, patch_size=14, vision_feature_select_strategy="full")
    model = ModelArguments(model_name_or_path=MODEL, cache_dir=str(tmp_path / "cache"))
    training = Seq2SeqTrainingArguments(tmp_path / "out", use_cpu=True, report_to=[])
    image = tokenizer.convert_tokens_to_ids("<image>")
    for file, count in counts.items():
        name = file.removesuffix(".jsonl").replace("/", "_")
        data = DataArguments(dataset=name, dataset_dir=str(folder), template="llava", cutoff_len=16384)
        template = get_template_and_fix_tokenizer(tokenizer, data)
        rows = get_dataset(template, model, data, training, "sft", tokenizer, processor)["train_dataset"]
        assert len(rows) == count
        for row in rows:
            assert row["input_ids"].count(image) == IMAGE_TOKENS * len(row["images"]) > 0
            assert all(path.startswith(str(folder)) for path in row["images"])
        learned = tokenizer.decode([token for token in rows[0]["labels"] if token >= 0])
        assert ("\nAction: " in learned) == name.startswith("agent") and "Earlier actions" not in learned
