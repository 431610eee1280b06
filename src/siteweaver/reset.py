"""Restores a site's content after writes, by the user's command or address."""

import asyncio
import fcntl
import os
import signal
import tempfile
from pathlib import Path

import httpx

from siteweaver.browser.scope import is_own
from siteweaver.browser.secrets import Secrets
from siteweaver.errors import BadInputError, SiteError
from siteweaver.runtime.run_store import digest
from siteweaver.v1.site_pb2 import Site

_LIMIT_S = 900
_ADVICE = "The site may still hold a test write. Mend the reset and run the same command again, which resets first."


async def reset(site: Site) -> None:
    """Return once the site has its original content. Raises `SiteError` if that is not certain."""
    if not site.writes.reset_command and not site.writes.reset_url:
        raise BadInputError("Writes need [writes] reset_command or reset_url in site.toml.")
    secrets = Secrets(site)
    try:
        async with asyncio.timeout(_LIMIT_S):
            problem = await (_run(site) if site.writes.reset_command else _post(site, secrets))
    except TimeoutError:
        problem = f"it did not finish in {_LIMIT_S // 60} minutes"
    except (OSError, httpx.HTTPError) as error:
        problem = str(error) or type(error).__name__
    if problem:
        raise SiteError(f"The reset failed: {secrets.redact(problem)}. {_ADVICE}")


async def _run(site: Site) -> str:
    command, folder = site.writes.reset_command, site.writes.reset_folder
    lock_path = Path(tempfile.gettempdir(), f"siteweaver-reset-{os.getuid()}-{digest((folder + command).encode())}")
    # Output goes to a file and not a pipe, which a server that the command restarts would keep open.
    with tempfile.TemporaryFile() as output, open(os.open(lock_path, os.O_CREAT | os.O_NOFOLLOW, 0o600), "rb") as lock:
        # The command has a session of its own, so that neither Ctrl-C nor a kill stops it halfway. Its outer shell
        # keeps the lock as its input, so a resumed run waits for the reset that the killed one began.
        await asyncio.to_thread(fcntl.flock, lock, fcntl.LOCK_EX)
        process = await asyncio.create_subprocess_exec(
            *("sh", "-c", 'sh -c "$0" </dev/null; exit $?', command),
            cwd=folder or None,
            stdin=lock,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            status = await process.wait()
        except asyncio.CancelledError:
            os.killpg(process.pid, signal.SIGKILL)
            raise
        output.seek(max(0, output.tell() - 1000))
        last_line = "".join(output.read().decode(errors="replace").strip().splitlines()[-1:])
    return f"reset_command exited with status {status}{f' ({last_line})' * bool(last_line)}" if status else ""


async def _post(site: Site, secrets: Secrets) -> str:
    own, settings = is_own(site, site.writes.reset_url), site.browser
    trust = httpx.create_ssl_context()
    if settings.ca_file:
        trust.load_verify_locations(settings.ca_file)
    auth = (settings.http_auth_username, secrets.http_password) if own and settings.http_auth_username else None
    async with httpx.AsyncClient(verify=trust, proxy=settings.proxy or None, timeout=None) as client:
        answer = await client.post(
            site.writes.reset_url, headers=secrets.headers if own else None, auth=auth or httpx.USE_CLIENT_DEFAULT
        )
    # A redirect is most often to a login page, and then nothing was reset.
    return "" if answer.is_success else f"reset_url answered with status {answer.status_code}"
