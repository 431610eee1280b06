"""Which model a command runs on a folder, and where: in this process, or at the [student] endpoint."""

import json
from dataclasses import dataclass
from pathlib import Path

from siteweaver.cli.connection import GATEWAY, RUN
from siteweaver.runtime import Context
from siteweaver.runtime.run_store import digest
from siteweaver.settings import load_teachers, student_at
from siteweaver.v1.evaluation_pb2 import Student
from siteweaver.v1.run_pb2 import RunSpec
from siteweaver.v1.teacher_gateway_pb2 import LoadAdapterRequest, SetBudgetRequest, Teachers
from siteweaver.v1.teacher_gateway_pb2_grpc import TeacherGatewayServiceStub


@dataclass(frozen=True)
class Students:
    """A base model, and the folder's adapter for it if there is one."""

    base: Student
    adapted: Student | None
    teachers: Teachers | None
    """For the gateway, where the model is served."""
    adapter_path: str = ""

    async def load_adapter(self, context: Context) -> None:
        """Have the server load it, where there is one."""
        if self.teachers and self.adapted:
            request = LoadAdapterRequest(name=self.adapted.served_as, path=self.adapter_path)
            await TeacherGatewayServiceStub(context.channel(GATEWAY)).LoadAdapter(request)

    async def prepare(self, context: Context, spec: RunSpec) -> None:
        """For a command that starts no run, and so must set the budget itself."""
        if self.teachers:
            gateway = TeacherGatewayServiceStub(context.channel(GATEWAY))
            await gateway.SetBudget(SetBudgetRequest(run=RUN, budget_usd=spec.budget_usd))
        await self.load_adapter(context)


def students(
    folder: Path, spec: RunSpec, stage: str, model: str | None = None, endpoint: str | None = None
) -> Students:
    """The adapter is used only with the model that it was trained from."""
    adapter = folder.absolute() / "adapters" / stage
    weights = adapter / "adapter_model.safetensors"
    trained_from = ""
    if weights.exists():
        trained_from = json.loads((adapter / "adapter_config.json").read_bytes())["base_model_name_or_path"]
    written = load_teachers(Path(spec.settings_file)) if Path(spec.settings_file).is_file() else None
    served = written.student if written and written.HasField("student") else None
    if endpoint:
        served = student_at(endpoint, model or trained_from)
    name = model or (served.model if served else trained_from)
    base = Student(model=name, served_as=name if served else "")
    adapted = Student(model=name, adapter=stage) if trained_from and trained_from in (name, Path(name).name) else None
    if served is None:
        return Students(base, adapted, None)
    if adapted:
        # A name of its own for each version, so that neither the server nor the store has answers from an older one.
        adapted.served_as = f"siteweaver-{stage}-{digest(weights.read_bytes())[:12]}"
    seen_as = f"{served.run_folder.rstrip('/')}/adapters/{stage}" if served.run_folder else str(adapter)
    return Students(base, adapted, Teachers(student=served), seen_as)
