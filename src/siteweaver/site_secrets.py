"""Where the secrets that a site's settings name come from: the environment, or in a cluster the site's own folder."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from siteweaver.hosts import origin
from siteweaver.v1.site_pb2 import Site

LOGIN_ORIGINS = "login-origins"
"""A file in a site's folder. Its lines are the other sites where the password may be typed."""


def secret_names(site: Site) -> list[str]:
    names = (site.login.password_env, site.browser.http_auth_password_env, *site.browser.headers_env.values())
    return sorted(filter(None, names))


def secret_value(site: Site, name: str) -> str:
    """Empty if there is none."""
    if not site.secrets_folder:
        return os.environ.get(name, "")
    try:
        return Path(site.secrets_folder, Path(name).name).read_text("utf-8-sig").rstrip("\n")
    except OSError, ValueError:
        return ""


def login_origins(site: Site) -> list[tuple[str, str, int]]:
    return [found for line in secret_value(site, LOGIN_ORIGINS).split() if (found := origin(line))[1]]


def fingerprint(site: Site) -> bytes:
    """Changes when a secret or the saved login is replaced."""
    values = [secret_value(site, name).encode(errors="replace") for name in secret_names(site)]
    if site.login.storage_state:
        # Whoever logs in with it says what is wrong.
        with suppress(OSError):
            values.append(Path(site.login.storage_state).read_bytes())
    return hashlib.sha256(repr(values).encode()).digest()
