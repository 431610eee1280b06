"""What a run can be called, the kinds of work that it can have in progress, and how far that has come."""

import re

from siteweaver.v1.coordinator_pb2 import StartRunRequest
from siteweaver.v1.run_pb2 import Report, RunStatus

RUN_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,62}")


def kind_of(request: StartRunRequest) -> str:
    return "update" if request.HasField("update") else "run" if request.HasField("spec") else "training"


def has_ended(report: Report) -> bool:
    return report.status not in (RunStatus.RUN_STATUS_UNSPECIFIED, RunStatus.RUN_STATUS_RUNNING)


def reported_status(report: Report) -> str:
    return RunStatus.Name(report.status).removeprefix("RUN_STATUS_").lower()


def status_name(report: Report, in_progress: bool) -> str:
    """A report alone cannot tell a run in progress from one whose process was killed."""
    if has_ended(report):
        return reported_status(report)
    return "running" if in_progress else "interrupted"
