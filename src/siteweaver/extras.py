"""Whether the optional parts are installed. Looking imports none of them."""

from importlib.util import find_spec

from siteweaver.errors import SiteweaverError

_TRAIN = ("torch", "torchvision", "transformers", "peft", "accelerate")


def missing_for_training() -> list[str]:
    return [name for name in _TRAIN if find_spec(name) is None]


def require_training() -> None:
    if missing := missing_for_training():
        raise SiteweaverError(
            f"Training or running a model needs the `train` extra, and {missing[0]} is not installed. "
            'In Siteweaver\'s folder, run: pip install ".[train]"'
        )
