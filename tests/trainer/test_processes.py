"""Stopping and going on, several processes, and the command itself."""

import asyncio
import json
import subprocess
import sys
import tempfile

import psutil
import pytest
import torch

from siteweaver.cli.training import train
from siteweaver.errors import BadInputError, SiteweaverError
from siteweaver.v1.trainer_pb2 import TrainingSettings
from siteweaver_trainer import hardware
from siteweaver_trainer.scratch import scratch_folder
from tests.trainer.runs import notes, training

LONG = {"epochs": 12, "batch_size": 2, "learning_rate": 0.01}
on_two_devices = pytest.mark.skipif(torch.cuda.device_count() == 1, reason="each process needs a GPU of its own")


def assert_same_adapter(run, twin):
    assert run.losses("prior") == twin.losses("prior")
    torch.testing.assert_close(run.weights("prior"), twin.weights("prior"), atol=0, rtol=0)


async def test_a_cancelled_call_stops_and_the_next_ends_as_an_unbroken_one(run, twin, qwen):
    async with run.trainer() as trainer:
        call = trainer.Train(training("prior", model=qwen, **LONG))
        async for news in call:
            if news.step:
                call.cancel()
                break
        told = [news async for news in trainer.Train(training("prior", model=qwen, **LONG))]
    assert "Going on from update" in notes(told)
    await twin.train("prior", model=qwen, **LONG)
    assert_same_adapter(run, twin)


async def test_a_checkpoint_of_other_settings_is_not_used(run, qwen):
    async with run.trainer() as trainer:
        call = trainer.Train(training("prior", model=qwen, **LONG))
        async for news in call:
            if news.step:
                call.cancel()
                break
        assert list(run.folder.rglob("*checkpoint*"))
        told = [news async for news in trainer.Train(training("prior", model=qwen, epochs=1))]
    assert "Going on" not in notes(told) and len(run.losses("prior")) == 1


async def test_a_killed_command_goes_on_and_ends_as_an_unbroken_one(run, twin, qwen, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    options = [f"--{name.replace('_', '-')}={value}" for name, value in LONG.items()]
    command = [sys.executable, "-m", "siteweaver.cli", "train", run.folder, "--stage=prior", "--model", qwen, *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not list(run.folder.glob("store/saved/*checkpoint*")):
            assert process.poll() is None, process.stderr.read()
            await asyncio.sleep(0.01)
        process.kill()
    assert not run.adapter("prior").exists()
    assert list(tmp_path.glob("siteweaver-train-*"))
    assert "Going on from update" in notes(await run.train("prior", model=qwen, **LONG))
    assert not list(tmp_path.glob("siteweaver-train-*"))
    await twin.train("prior", model=qwen, **LONG)
    assert_same_adapter(run, twin)


def test_a_training_leaves_the_folder_of_another_that_still_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with scratch_folder() as first, scratch_folder() as second:
        assert set(tmp_path.iterdir()) == {first, second}
    assert not list(tmp_path.iterdir())


@on_two_devices
async def test_two_processes_give_the_same_loss_as_one(run, twin, qwen, monkeypatch):
    """Five samples in batches of four: in every second update, one process has none."""
    settings = {"model": qwen, "epochs": 2, "batch_size": 4, "learning_rate": 0.01}
    await run.train("prior", **settings)
    monkeypatch.setenv(hardware.PROCESSES_VARIABLE, "2")
    told = await twin.train("prior", **settings)
    assert [news.step for news in told if news.steps] == [0, 1, 2, 3, 4]
    assert twin.losses("prior") == pytest.approx(run.losses("prior"), rel=1e-3)


@on_two_devices
async def test_when_one_process_dies_the_other_is_ended_and_the_checkpoint_is_kept(run, qwen, monkeypatch):
    def workers():
        children = psutil.Process().children()
        return [one for one in children if one.status() != "zombie" and "siteweaver_trainer.worker" in one.cmdline()]

    with monkeypatch.context() as patch, pytest.raises(SiteweaverError, match=r"Training process \d"):
        patch.setenv(hardware.PROCESSES_VARIABLE, "2")
        async with run.trainer() as trainer:
            async for news in trainer.Train(training("prior", model=qwen, **LONG)):
                if news.step == 1:
                    workers()[-1].kill()
    assert not workers()
    assert "Going on from update" in notes(await run.train("prior", model=qwen, **LONG))


def test_the_command_trains_several_runs_together(run, twin, qwen, capsys):
    twin.add_sample("Whose?", "The twin's")
    train([run.folder, twin.folder], ["prior", "agent"], TrainingSettings(model=qwen, epochs=1), as_json=True)
    out, err = capsys.readouterr()
    assert json.loads(out) == {stage: run.record(stage) for stage in ("prior", "agent")}
    sites = [{"site": "shop.example", "samples": 5}, {"site": "twin.example", "samples": 6}]
    assert run.record("prior")["sites"] == sites and run.record("agent")["samples"] == 6
    assert err.count("no GPU") == (not hardware.has_gpu()) and "agent: 1/1 loss" in err
    assert not twin.adapter("prior").exists()
    with pytest.raises(BadInputError, match="named twice"):
        train([run.folder, run.folder], ["prior"], TrainingSettings(), as_json=False)


def test_the_base_install_never_imports_torch():
    check = """if True:
        import importlib, pkgutil, sys, siteweaver
        from siteweaver.runtime import installed_services
        for module in pkgutil.walk_packages(siteweaver.__path__, "siteweaver."):
            if not module.name.endswith("__main__"):
                importlib.import_module(module.name)
        assert "trainer" in installed_services()
        print(*sys.modules)"""
    loaded = set(subprocess.check_output([sys.executable, "-c", check], text=True).split())
    assert {"siteweaver.cli.training", "siteweaver_trainer.service"} <= loaded
    assert not loaded & {"torch", "transformers", "peft", "accelerate", "safetensors", "psutil"}


def test_without_torch_the_command_names_the_extra(run):
    without = "import sys; sys.modules['torch'] = None; from siteweaver.cli import main; main()"
    ended = subprocess.run([sys.executable, "-c", without, "train", run.folder], capture_output=True, text=True)
    assert ended.returncode == 1
    assert 'pip install ".[train]"' in ended.stderr and "Traceback" not in ended.stderr
