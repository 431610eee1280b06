"""Which model a run's student is, and where it runs: in the trainer, or at the gateway's student endpoint."""

import json
from dataclasses import dataclass
from pathlib import PurePath

from siteweaver.adapters import CONFIG_FILE, RECORD_FILE, adapter_folder
from siteweaver.errors import BadInputError
from siteweaver.runtime import Context, RunStore
from siteweaver.runtime.run_store import digest
from siteweaver.v1.evaluation_pb2 import Student
from siteweaver.v1.teacher_gateway_pb2 import GetModelsRequest, LoadAdapterRequest, SetBudgetRequest
from siteweaver.v1.teacher_gateway_pb2_grpc import TeacherGatewayServiceStub


@dataclass(frozen=True)
class Students:
    """A base model, and the run's adapter for it if there is one."""

    base: Student
    adapted: Student | None


async def students(
    context: Context, run: str, stage: str, model: str = "", budget_usd: float | None = None
) -> Students:
    """Ready to be asked. The adapter is used only with the model that it was trained from.

    A served model is paid for from the run's budget, which becomes `budget_usd` if that is given.
    """
    store, gateway = context.store(run), TeacherGatewayServiceStub(context.channel("teacher-gateway"))
    trained_from = str(await _field(store, stage, CONFIG_FILE, "base_model_name_or_path") or "")
    served = (await gateway.GetModels(GetModelsRequest())).student
    name = model or served or trained_from
    base = Student(model=name, served_as=name if served else "")
    fits = trained_from and trained_from in (name, PurePath(name).name)
    adapted = Student(model=name, adapter=stage) if fits else None
    if served and budget_usd is not None:
        await gateway.SetBudget(SetBudgetRequest(run=run, budget_usd=budget_usd))
    if served and adapted:
        adapted.served_as = (await gateway.LoadAdapter(LoadAdapterRequest(run=run, stage=stage))).name
        if options := await _field(store, stage, RECORD_FILE, "image_options"):
            base.image_options = adapted.image_options = json.dumps(options)
    return Students(base, adapted)


async def has_adapter(store: RunStore, stage: str) -> bool:
    return await store.get_public(f"{adapter_folder(stage)}/{CONFIG_FILE}") is not None


async def adapter_version(store: RunStore, stage: str) -> str:
    return digest(await store.get_public(f"{adapter_folder(stage)}/{RECORD_FILE}") or b"")


async def _field(store: RunStore, stage: str, file: str, name: str) -> object:
    path = f"{adapter_folder(stage)}/{file}"
    try:
        return json.loads(await store.get_public(path) or b"{}").get(name)
    except ValueError, AttributeError:
        raise BadInputError(f"{path} is damaged. Train the {stage} stage again.") from None
