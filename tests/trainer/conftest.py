import os
import shutil

import pytest

# Before torch loads, and for the commands that the tests start. Tiny models lose by threads, and need no GPU.
os.environ.update(OMP_NUM_THREADS="1", CUDA_VISIBLE_DEVICES=os.environ.get("SITEWEAVER_TEST_GPU", ""))

from tests.trainer import tiny
from tests.trainer.runs import Run


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory):
    return {family: tiny.build(family, tmp_path_factory.mktemp("models") / family) for family in tiny.FAMILIES}


@pytest.fixture(params=tiny.FAMILIES)
def model(request, tiny_models):
    return tiny_models[request.param]


@pytest.fixture(scope="session")
def qwen(tiny_models):
    return tiny_models["qwen3-vl"]


@pytest.fixture
def run(tmp_path):
    return Run(tmp_path / "run")


@pytest.fixture
def twin(tmp_path):
    """A second run with the same data."""
    return Run(tmp_path / "twin", "twin.example")


@pytest.fixture(scope="session")
async def _taught(tmp_path_factory, qwen):
    run = Run(tmp_path_factory.mktemp("taught"))
    await run.train("prior", model=qwen, epochs=60, learning_rate=0.01)
    await run.train("agent", learning_rate=0.05)
    return run


@pytest.fixture
def taught(run, _taught):
    """A run with both adapters. The prior one has learnt to name a screenshot's colour."""
    shutil.copytree(_taught.folder, run.folder, dirs_exist_ok=True)
    return run
