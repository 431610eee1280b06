"""Reads a target, which is an address or a site.toml, into a run's spec."""

import os
import re
import tomllib
from importlib.resources import files
from pathlib import Path
from string import Template
from urllib.parse import urljoin

from pydantic import ValidationError

from siteweaver.errors import BadInputError
from siteweaver.settings._address import as_requested, read_address, with_ascii_host
from siteweaver.settings._files import as_typed, oddity, read_tasks, read_text
from siteweaver.settings._mistakes import first_mistake
from siteweaver.settings._schema import BrowserTable, SiteFile, StudentTable, TeachersFile
from siteweaver.v1.data_pb2 import Steering
from siteweaver.v1.run_pb2 import RunSpec
from siteweaver.v1.site_pb2 import BrowserSettings, Login, Scope, Site, Writes
from siteweaver.v1.teacher_gateway_pb2 import Teachers, TeacherSettings


def load_site(target: str | Path) -> Site:
    """The site that an address or a site.toml names, with writes held."""
    return load_spec(target).site


def load_spec(target: str | Path, allow_writes: bool = False) -> RunSpec:
    """A limit that the target does not set is zero, which leaves it to the run."""
    if _is_file(target):
        path = Path(target).expanduser().absolute()
        written = _read(path, SiteFile)
        spec = RunSpec(site=_site(written, path.parent), settings_file=str(path), **written.limits.model_dump())
        spec.use_teacher = written.teacher is not None
        spec.recipe = written.recipe
        spec.depth_first = written.crawl.order == "depth-first"
        spec.steering.CopyFrom(
            Steering(about=as_typed(written.tasks.about), examples=map(as_typed, written.tasks.examples))
        )
        spec.proposer_choice = written.tasks.proposer
        if written.tasks.file:
            spec.own_tasks.extend(read_tasks(Path(_beside(path.parent, written.tasks.file))))
    else:
        spec = RunSpec(site=Site(url=read_address(str(target))))
    if allow_writes:
        if not (spec.site.writes.reset_command or spec.site.writes.reset_url):
            raise BadInputError(
                "--allow-writes needs a way to restore the site. Set reset_command or reset_url under [writes] in a "
                "site.toml, and use it only on a copy of the site that you can lose."
            )
        spec.site.writes.enabled = True
    return spec


def load_teachers(target: str | Path) -> Teachers | None:
    """Apart from the spec, since they are for the gateway alone and are not stored with a run."""
    if not _is_file(target):
        return None
    return _teachers(_read(Path(target).expanduser().absolute(), SiteFile))


def load_operators_teachers(path: Path) -> Teachers:
    """From a file that has `[teacher]` and `[student]`, and nothing else."""
    return _teachers(_read(path, TeachersFile)) or Teachers()


def _teachers(written: TeachersFile) -> Teachers | None:
    endpoints = written.model_dump(include={"student"}) | (written.teacher.model_dump() if written.teacher else {})
    return Teachers(**endpoints) if any(endpoints.values()) else None


def load_spec_for_cluster(target: str | Path, allow_writes: bool = False) -> RunSpec:
    """Refuses what only the cluster's operator may set."""
    if load_teachers(target):
        raise BadInputError(
            f"{target} has [teacher] or [student]. In a cluster, models and their keys are the operator's settings "
            "(SITEWEAVER_TEACHERS), so that a run cannot send a key anywhere. Take those tables out."
        )
    require_fit_for_cluster((spec := load_spec(target, allow_writes)).site)
    return spec


def require_fit_for_cluster(site: Site) -> None:
    if site.writes.reset_command:
        raise BadInputError("A cluster runs no command of a run's. Replace [writes] reset_command with a reset_url.")
    if site.browser.proxy:
        raise BadInputError("A cluster takes no [browser] proxy from a run, since it would see the site's secrets.")


def student_at(base_url: str, model: str) -> TeacherSettings:
    """An endpoint from the command line, which can give neither a key nor prices."""
    if not model:
        raise BadInputError("--endpoint needs --model, the name that the server gives its model.")
    try:
        return TeacherSettings(**StudentTable(base_url=base_url, model=model).model_dump())
    except ValidationError:
        raise BadInputError(
            "--endpoint takes an address on this machine, such as http://localhost:8000/v1. Put any other under "
            "[student] in the run's site.toml, with its prices."
        ) from None


def starter_file(url: str) -> str:
    """A site.toml for an address, with every other key as a comment."""
    template = Template(files(__package__).joinpath("starter.toml").read_text(encoding="utf-8"))
    address = read_address(url).replace("\\", "%5C")
    return template.substitute(url=address, login_url=urljoin(address, "/login"))


def _is_file(target: str | Path) -> bool:
    if isinstance(target, Path):
        return True
    looks_like_path = target.lower().endswith(".toml") or target.startswith((".", "/", "~"))
    return "://" not in target and (looks_like_path or os.path.isfile(target))


def _read[F: TeachersFile](path: Path, kind: type[F]) -> F:
    text = read_text(path, "`siteweaver init URL` writes a site.toml.")
    try:
        return kind.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"line (\d+), column (\d+)\)$", str(error))
        cause = oddity(text, int(place[1]), int(place[2])) if place else ""
        advice = cause or "Text goes in straight quotes, and in 'single' ones if it has a \\."
        raise BadInputError(f"{path} is not valid TOML: {error}. {advice}") from None
    except ValidationError as error:
        raise BadInputError(f"{path}: {first_mistake(error)}") from None


def _site(written: SiteFile, folder: Path) -> Site:
    site = Site(
        url=written.url,
        owned=written.owned,
        scope=Scope(allow=map(as_requested, written.scope.allow), block=map(with_ascii_host, written.scope.block)),
        browser=_browser(written.browser, folder),
        mask=written.privacy.mask,
        writes=Writes(**written.writes.model_dump()),
    )
    site.writes.allow[:] = map(_request_pattern, written.writes.allow)
    if login := written.login:
        site.login.CopyFrom(Login(**login.model_dump()))
        site.login.url = login.url and as_requested(urljoin(site.url, login.url))
        site.login.storage_state = _beside(folder, login.storage_state)
    if site.writes.reset_url:
        site.writes.reset_url = as_requested(urljoin(site.url, site.writes.reset_url))
    if site.writes.reset_command:
        site.writes.reset_folder = str(folder)
    return site


def _request_pattern(written: str) -> str:
    """Of `METHOD ADDRESS [BODY]`, only the address is spelt anew."""
    return written.replace(address := written.split()[1], as_requested(address), 1)


def _browser(written: BrowserTable, folder: Path) -> BrowserSettings:
    browser = BrowserSettings(
        headers_env=written.headers_env,
        proxy=written.proxy,
        ca_file=_beside(folder, written.ca_file),
        locale=written.locale,
    )
    if browser.ca_file and not os.path.isfile(browser.ca_file):
        raise BadInputError(f"[browser] ca_file names {browser.ca_file}, and there is no such file.")
    if auth := written.http_auth:
        browser.http_auth_username, browser.http_auth_password_env = auth.username, auth.password_env
    if viewport := written.viewport:
        browser.viewport_width, browser.viewport_height = viewport.width, viewport.height
    return browser


def _beside(folder: Path, path: str) -> str:
    return path and str(folder / os.path.expanduser(path))
