"""What every service runs on: the Store and Bus ports, the worker loop and gRPC serving."""

from siteweaver.runtime.bus import Bus, Delivery, MemoryBus
from siteweaver.runtime.context import Context
from siteweaver.runtime.embedded import Embedded, embedded
from siteweaver.runtime.run_store import RunStore
from siteweaver.runtime.services import installed_services
from siteweaver.runtime.store import FolderStore, Store

__all__ = [
    "Bus",
    "Context",
    "Delivery",
    "Embedded",
    "FolderStore",
    "MemoryBus",
    "RunStore",
    "Store",
    "embedded",
    "installed_services",
]
