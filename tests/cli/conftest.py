import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.coordinator.stages import STAGES


class Shell:
    """Runs the real command in a folder. Its stages are the test's own, found through entry points as any are."""

    def __init__(self, folder, plugins):
        self.folder = folder
        self.path = os.pathsep.join([str(plugins), str(Path(__file__).parents[2]), *filter(None, sys.path)])

    def start(self, line, trouble=""):
        return subprocess.Popen(
            [sys.executable, "-m", "siteweaver.cli", *line.split()],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": self.path, "TROUBLE": trouble},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def __call__(self, line, status=0, trouble=""):
        with self.start(line, trouble) as process:
            try:
                out, err = process.communicate(timeout=120)
            finally:
                process.kill()
        assert process.returncode == status, err
        assert "Traceback" not in err
        return subprocess.CompletedProcess(line, status, out, err)


@pytest.fixture
def stages():
    return STAGES


@pytest.fixture
def siteweaver(tmp_path, tmp_path_factory, stages):
    metadata = tmp_path_factory.mktemp("plugins") / "siteweaver-0.dist-info"
    metadata.mkdir()
    points = [f"{name} = {stage.__module__}:{stage.__name__}" for name, stage in stages.items()]
    points.append("coordinator = siteweaver_coordinator.service:Coordinator")
    (metadata / "entry_points.txt").write_text("\n".join(["[siteweaver.services]", *points]))
    return Shell(tmp_path, metadata.parent)
