import pytest

from siteweaver.access import SiteAccess
from siteweaver.errors import SiteError
from siteweaver.runtime import FolderStore, embedded
from siteweaver.v1.site_pb2 import Site, Writes


async def test_a_failed_reset_stops_the_work_and_is_made_good_before_the_next_read(server, tmp_path):
    server.pages["/"] = "<h1>Home</h1>"
    command = "test -e mended && echo reset >> log || { echo database is locked; exit 3; }"
    site = Site(url=server.url, writes=Writes(enabled=True, reset_command=command, reset_folder=str(tmp_path)))

    async with embedded(FolderStore(tmp_path / "run"), {}) as runtime:
        with pytest.raises(SiteError, match=r"status 3 \(database is locked\)"):
            async with SiteAccess(runtime.context, "", site).writing():
                pass
    (tmp_path / "mended").touch()

    async with embedded(FolderStore(tmp_path / "run"), {}) as runtime:
        for _ in range(2):
            async with SiteAccess(runtime.context, "", site).reading():
                assert (tmp_path / "log").read_text() == "reset\n"
