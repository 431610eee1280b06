"""What this machine offers: devices, precision and memory."""

import os
from pathlib import Path

import psutil
import torch

from siteweaver.errors import BadInputError

PROCESSES_VARIABLE = "SITEWEAVER_TRAIN_PROCESSES"
RECOMPUTE_VARIABLE = "SITEWEAVER_TRAIN_RECOMPUTE"
GIB = 2**30


def has_gpu() -> bool:
    return torch.cuda.is_available()


def device() -> torch.device:
    return torch.device("cuda", torch.cuda.current_device()) if has_gpu() else torch.device("cpu")


def processes() -> int:
    """One for each GPU, unless the environment says otherwise."""
    gpus = torch.cuda.device_count()
    asked = os.environ.get(PROCESSES_VARIABLE) or str(gpus or 1)
    most = gpus or os.cpu_count() or 1
    if not asked.isdecimal() or not 1 <= int(asked) <= most:
        raise BadInputError(f"{PROCESSES_VARIABLE} must be a number from 1 to {most} on this machine, not {asked!r}.")
    return int(asked)


def precision() -> torch.dtype:
    """Where bfloat16 is only emulated, it is several times slower than float32."""
    if has_gpu():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        features = torch.cpu.get_capabilities()
        native = any(features.get(name) for name in ("avx512_bf16", "amx_bf16"))
    return torch.bfloat16 if native else torch.float32


def recomputes(activation_bytes: int) -> bool:
    """Gradient checkpointing costs a second forward pass, so it is used only when memory is short."""
    asked = os.environ.get(RECOMPUTE_VARIABLE, "")
    if asked not in ("", "0", "1"):
        raise BadInputError(f"{RECOMPUTE_VARIABLE} must be 0 or 1, not {asked!r}.")
    return asked == "1" if asked else activation_bytes > free_memory() / 2


def free_memory() -> int:
    """Bytes that a model could take on this process's device."""
    if not has_gpu():
        return free_host_memory()
    return torch.cuda.mem_get_info()[0]


def free_host_memory() -> int:
    free = int(psutil.virtual_memory().available)
    # In a container, the system reports the host's memory.
    for file in (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes")):
        if file.exists() and (limit := file.read_text().strip()).isdecimal():
            free = min(free, int(limit) - psutil.Process().memory_info().rss)
    return free
