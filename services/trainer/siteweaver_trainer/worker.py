"""One of several training processes. The first writes its news to standard output, as lines of JSON."""

import os
import sys
import threading
from pathlib import Path

import torch
from accelerate import PartialState
from accelerate.utils import check_cuda_p2p_ib_support

from siteweaver.errors import SiteweaverError
from siteweaver.runtime.failures import to_failure
from siteweaver_trainer import hardware
from siteweaver_trainer.job import Job
from siteweaver_trainer.loop import fit


def main(job: Job) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # Whatever a library prints goes to the log instead.
    out = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="utf-8")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    if hardware.has_gpu() and not check_cuda_p2p_ib_support():
        os.environ.update(NCCL_P2P_DISABLE="1", NCCL_IB_DISABLE="1")
    group = PartialState(
        cpu=not hardware.has_gpu(),
        init_method=f"file://{job.folder / 'rendezvous'}",
        rank=int(os.environ["RANK"]),
        world_size=int(os.environ["WORLD_SIZE"]),
    )
    try:
        for news in fit(job, group.process_index, group.num_processes):
            if group.is_main_process:
                print(news.model_dump_json(), file=out, flush=True)
    except SiteweaverError as error:
        partial = job.failure.with_suffix(f".{group.process_index}")
        partial.write_bytes(to_failure(error).SerializeToString())
        partial.replace(job.failure)
        sys.exit(error.exit_status)
    torch.distributed.destroy_process_group()


def _exit_with_parent() -> None:
    """Standard input closes when the service dies, however it dies."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    main(Job.model_validate_json(Path(sys.argv[1]).read_bytes()))
