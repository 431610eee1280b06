"""The `siteweaver` command."""

import atexit
import gc
import io
import os
import sys
from contextlib import AbstractContextManager, nullcontext

from siteweaver.cli.app import app
from siteweaver.cli.terminal import note
from siteweaver.errors import SiteweaverError

__all__ = ["main"]


def _telemetry() -> AbstractContextManager[None]:
    """`serve` sets up its own, under the service's name."""
    if sys.argv[1:2] == ["serve"] or not any(name.startswith("OTEL_EXPORTER") for name in os.environ):
        return nullcontext()
    from siteweaver.telemetry import exporting

    return exporting("siteweaver")


def main() -> None:
    """Run a command. A failure that a user can act on is one message, with no traceback."""
    # gRPC reads these when it is imported. Otherwise it writes to the terminal each time that a browser is started.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    # Python's last collections would take over a second once torch is loaded, and free only what exiting frees.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with _telemetry():
            app(prog_name="siteweaver")
    except SiteweaverError as error:
        note(f"Error: {error}")
        sys.exit(error.exit_status)
    except OSError as error:
        note(f"Error: {error}")
        sys.exit(1)
