"""Finds services through entry points, and pairs their methods with the RPCs that proto/ defines."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.metadata import entry_points
from typing import Any

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from siteweaver.errors import SiteweaverError
from siteweaver.runtime.context import Context

ServiceFactory = Callable[[Context], object]
"""A service's class."""


@dataclass(frozen=True)
class Method:
    """One RPC and its handler, which serves direct calls and queued items alike."""

    service: str
    name: str
    request: type[Message]
    response: type[Message]
    streams: bool
    handler: Callable[[Any], Any]


def installed_services(*names: str) -> dict[str, ServiceFactory]:
    """Import the named services, or all of them."""
    points = entry_points(group="siteweaver.services")
    if missing := set(names or ["coordinator"]) - points.names:
        raise SiteweaverError(f"The {min(missing)} service is not installed. Install Siteweaver again with pip.")
    return {name: points[name].load() for name in names or sorted(points.names)}


def methods_of(name: str, service: object) -> dict[str, Method]:
    """The service `crawler` implements the one service in crawler.proto, and so on."""
    (descriptor,) = import_module(f"siteweaver.v1.{name.replace('-', '_')}_pb2").DESCRIPTOR.services_by_name.values()
    return {
        rpc.name: Method(
            service=descriptor.full_name,
            name=rpc.name,
            request=GetMessageClass(rpc.input_type),
            response=GetMessageClass(rpc.output_type),
            streams=rpc.server_streaming,
            handler=getattr(service, rpc.name),
        )
        for rpc in descriptor.methods
    }
