"""A small run folder, and a client of the real trainer over it."""

import io
import json
from contextlib import asynccontextmanager

from PIL import Image
from safetensors.torch import load_file

from siteweaver.formats import rows
from siteweaver.runtime import FolderStore, embedded, installed_services
from siteweaver.runtime.run_store import blob_path, digest
from siteweaver.v1.page_pb2 import Action, Target
from siteweaver.v1.trainer_pb2 import CompleteRequest, TrainingSettings, TrainRequest
from siteweaver.v1.trainer_pb2_grpc import TrainerServiceStub

COLOURS = ("red", "green", "blue")


def picture(colour, size=(128, 64)):
    image = Image.new("RGB", size, colour)
    image.paste("white", (0, 0, size[0] // 3, size[1] // 2))
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def tree(*lines):
    return "\n".join(['title "Shop"', *lines])


class Run:
    def __init__(self, folder, site="shop.example"):
        self.folder = folder
        self.images = {colour: digest(picture(colour)) + ".png" for colour in COLOURS}
        for colour, key in self.images.items():
            (folder / blob_path(key)).parent.mkdir(parents=True, exist_ok=True)
            (folder / blob_path(key)).write_bytes(picture(colour))
        (folder / "siteweaver.json").write_text('{"format": 1}')
        (folder / rows.REPORT_FILE).write_text(json.dumps({"url": f"https://{site}/start?key=private"}))
        for colour in COLOURS:
            self.add_sample(f"{tree()}\n\nColour?", colour, [colour])
            self.add_pair(f"Open {colour}", tree(f'[1] link "{colour}"'), colour)
        self.add_sample(f"Before:\n{tree()}\n\nAfter:\n{tree()}\n\nWhat changed?", "all", ["red", "blue"])
        self.add_sample(f"{tree()}\n\nName?", "Shop", ["green"])

    def add_sample(self, prompt, completion, colours=("red",), split="train"):
        images = [blob_path(self.images[colour]) for colour in colours]
        self._add(rows.PRIOR_FILE, {"split": split, "images": images, "prompt": prompt, "completion": completion})

    def add_pair(self, task, page, colour="red", split="train", element=1):
        action = rows.action_row(Action(name="click", element=element, target=Target(role="link", name=colour)))
        screenshot = blob_path(self.images[colour])
        step = {"url": "/", "tree": page, "screenshot": screenshot, "reasoning": "Go.", "action": action}
        self._add(rows.PAIRS_FILE, {"split": split, "task": task, "steps": [step]})

    def adapter(self, stage):
        return self.folder / "adapters" / stage

    def record(self, stage):
        return json.loads((self.adapter(stage) / "training.json").read_bytes())

    def losses(self, stage):
        return json.loads((self.adapter(stage) / "loss.json").read_bytes())["loss"]

    def weights(self, stage):
        return load_file(self.adapter(stage) / "adapter_model.safetensors")

    def read(self, key):
        return (self.folder / blob_path(key)).read_bytes()

    @asynccontextmanager
    async def trainer(self):
        async with embedded(FolderStore(self.folder), installed_services("trainer"), 0) as runtime:
            yield TrainerServiceStub(runtime.context.channel("trainer"))

    async def train(self, stage, **settings):
        async with self.trainer() as trainer:
            return [news async for news in trainer.Train(training(stage, **settings))]

    def question(self, colour, **asked):
        return CompleteRequest(images=[self.images[colour]], prompt=f"{tree()}\n\nColour?", max_tokens=8, **asked)

    def _add(self, name, row):
        with (self.folder / name).open("ab") as file:
            file.write(rows.encoded(row))


def training(stage, **settings):
    return TrainRequest(stage=stage, settings=TrainingSettings(**settings))


def notes(told):
    return " ".join(news.note for news in told)
