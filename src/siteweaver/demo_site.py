"""The bundled site, as the target of a run."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from urllib.parse import urljoin, urlsplit

from siteweaver.errors import SiteweaverError
from siteweaver.v1.run_pb2 import RunSpec
from siteweaver.v1.site_pb2 import Login, Site

_PASSWORD_ENV = "SITEWEAVER_DEMO_PASSWORD"


def site_of(spec: RunSpec) -> AbstractContextManager[object]:
    """Serves a stored run's site, if that is the demo. Any other is up already."""
    return demo_site(spec) if spec.demo else nullcontext()


@contextmanager
def demo_site(earlier: RunSpec | None, for_cluster: bool = False) -> Iterator[RunSpec]:
    """Serve the site, and give its spec. Stored pages name their port, so an earlier run gets the same one.

    A cluster has no password for it, so there it lets everyone in.
    """
    from siteweaver import demo

    port = (urlsplit(earlier.site.url).port or 0) if earlier else 0
    has_login = earlier.site.HasField("login") if earlier else not for_cluster
    with ExitStack() as stack:
        try:
            url = urljoin(
                stack.enter_context(demo.serve(port, demo.create_app() if has_login else demo.create_open_app())), "/"
            )
        except OSError as error:
            raise SiteweaverError(
                f"This folder's demo site needs port {port}, which is taken ({error.strerror}). Stop the program that "
                "uses it, or run the demo into another --out folder."
            ) from None
        os.environ[_PASSWORD_ENV] = demo.PASSWORD
        login = Login(url=urljoin(url, "/login"), username=demo.USERNAME, password_env=_PASSWORD_ENV)
        yield RunSpec(
            site=Site(url=url, owned=True, login=login if has_login else None),
            max_states=earlier.max_states if earlier else 50,
            max_tasks=earlier.max_tasks if earlier else 40,
            demo=True,
        )
