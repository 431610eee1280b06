"""The frozen vision tower, run once for each distinct image."""

import inspect
import io
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from PIL import Image

from siteweaver.errors import BadInputError

# The tower's own layers. The language model reads only what is made from them.
_UNUSED = ("last_hidden_state", "hidden_states", "attentions")

ReadImage = Callable[[str], bytes]
"""From an image's key, which names its content, to its file's bytes."""


class Vision:
    def __init__(self, model: Any, processor: Any, options: dict[str, Any], room: int) -> None:
        """It keeps up to `room` bytes of features, in the host's memory."""
        self._model = model
        self._processor = processor
        self._options = options
        self._room = room
        self._taken = 0
        self._features: OrderedDict[str, Any] = OrderedDict()
        self._layouts: dict[tuple[int, int], tuple[str, dict[str, torch.Tensor]]] = {}

    def layout(self, key: str, read: ReadImage) -> tuple[str, dict[str, torch.Tensor]]:
        """The text that stands for an image, and inputs such as its grid. Both follow from its size alone."""
        image = _opened(key, read)
        if image.size not in self._layouts:
            inputs = self._processed(image.convert("RGB"))
            text = inputs.pop("text_replacement_offsets")[0][0]["replacement"]
            grids = {name: value for name, value in self._for_tower(inputs).items() if not name.startswith("pixel_")}
            self._layouts[image.size] = text, grids
        return self._layouts[image.size]

    def features(self, keys: Sequence[str], read: ReadImage) -> Any:
        """What the model's `get_image_features` would give for these images together."""
        each = [self._of_one(key, read) for key in keys]
        fields = {name: _joined([one[name] for one in each]) for name in each[0]}
        return type(each[0])(**_moved(fields, self._model.device))

    def _of_one(self, key: str, read: ReadImage) -> Any:
        features = self._features.get(key)
        if features is not None:
            self._features.move_to_end(key)
            return features
        inputs = self._for_tower(self._processed(_opened(key, read).convert("RGB")))
        with torch.no_grad():
            output = self._model.base_model.get_image_features(**_moved(inputs, self._model.device), return_dict=True)
        used = {name: value for name, value in output.items() if name not in _UNUSED}
        features = self._features[key] = type(output)(**_moved(used, torch.device("cpu")))
        self._taken += _size(features)
        while self._taken > self._room:
            self._taken -= _size(self._features.popitem(last=False)[1])
        return features

    def _processed(self, image: Image.Image) -> Any:
        return self._processor(
            images=[[image]],
            text=[self._processor.image_token],
            return_tensors="pt",
            return_text_replacement_offsets=True,
            **self._options,
        )

    def _for_tower(self, inputs: Any) -> dict[str, torch.Tensor]:
        wanted = inspect.signature(self._model.base_model.get_image_features).parameters
        return {name: value for name, value in inputs.items() if name in wanted}


def _opened(key: str, read: ReadImage) -> Image.Image:
    try:
        return Image.open(io.BytesIO(read(key)))
    except (OSError, Image.DecompressionBombError) as error:
        raise BadInputError(f"The blob {key} is not an image that can be read.") from error


def _joined(values: list[Any]) -> Any:
    """A field has a row for each tile, a tensor for each image, or one of those for each of several layers."""
    if isinstance(values[0], torch.Tensor):
        return torch.cat(values)
    if isinstance(values[0][0], torch.Tensor):
        return [tensor for value in values for tensor in value]
    return [_joined(list(layer)) for layer in zip(*values, strict=True)]


def _moved(value: Any, device: torch.device) -> Any:
    if isinstance(value, dict):
        return {name: _moved(part, device) for name, part in value.items()}
    return value.to(device) if isinstance(value, torch.Tensor) else [_moved(part, device) for part in value]


def _size(features: Any) -> int:
    return sum(tensor.nbytes for tensor in _tensors(list(features.values())))


def _tensors(value: Any) -> Iterator[torch.Tensor]:
    if isinstance(value, torch.Tensor):
        yield value
    else:
        for part in value:
            yield from _tensors(part)
