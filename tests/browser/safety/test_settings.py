import base64
import datetime
import ipaddress
import os
import ssl
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from playwright.async_api import Error

from siteweaver.browser.launch import launch
from siteweaver.errors import SiteError
from siteweaver.v1.site_pb2 import BrowserSettings, Scope, Site
from tests.browser.safety.rig import entered
from tests.servers import PageServer, Reply, redirect

CHALLENGE = Reply("Who?", 401, {"WWW-Authenticate": "Basic realm=x"})


async def test_headers_and_http_auth_go_to_the_own_origin_only(browsers, server, other, monkeypatch):
    monkeypatch.setenv("SITE_KEY", "key-of-the-site")
    monkeypatch.setenv("SITE_BASIC", "open sesame")
    basic = "Basic " + base64.b64encode(b"ann:open sesame").decode()
    page = f"""<img src=/a.png><img src=/hop><img src={other.url}b.png>
        <script>document.write(`${{innerWidth}}x${{innerHeight}} ${{navigator.language}}`); fetch("/hop")</script>"""
    server.pages["/"] = lambda asked: page if asked.headers.get("Authorization") == basic else CHALLENGE
    server.pages["/hop"] = redirect(other.url + "landed")
    other.pages["/ask"] = CHALLENGE
    settings = BrowserSettings(
        headers_env={"X-Key": "SITE_KEY"},
        http_auth_username="ann",
        http_auth_password_env="SITE_BASIC",
        viewport_width=800,
        viewport_height=600,
        locale="de-DE",
    )
    site = Site(url=server.url, browser=settings, scope=Scope(allow=[other.url + "*"]))
    async with entered(browsers, site) as session, session.tab() as tab:
        assert "800x600 de-DE" in (await tab.open(server.url)).text
        for url in ("/hop", other.url + "ask"):
            await tab.step(f"goto [{url}]")
    assert {asked.headers.get("X-Key") for asked in server.asked} == {"key-of-the-site"}
    assert server.asked[0].headers["Accept-Language"].startswith("de-DE")
    assert {"/landed", "/b.png", "/ask"} <= set(other.targets)
    assert not any({"X-Key", "Authorization"} & set(asked.headers) for asked in other.asked)


async def test_a_proxy_carries_the_requests_and_the_guard_still_holds(browsers, server, other):
    other.pages["/"] = "<h1>By proxy</h1><script>fetch('/w', {method: 'POST'})</script>"
    site = Site(url=server.url, browser=BrowserSettings(proxy=other.url))
    async with entered(browsers, site) as session, session.tab() as tab:
        seen = await tab.open(server.url)
    assert "By proxy" in seen.text and seen.held and server.url in other.targets
    assert server.asked == other.writes == []


def certify(path, name, issuer=None):
    """Write a certificate for 127.0.0.1 and its key. Without an issuer it is an authority."""
    key, subject = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={name}")
    signer, signer_name = issuer or (key, subject)
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    usage = x509.KeyUsage(True, False, False, False, False, not issuer, False, False, False)
    builder = x509.CertificateBuilder(signer_name, subject, key.public_key(), 1, now - day, now + day)
    for extension, critical in [
        (x509.BasicConstraints(ca=not issuer, path_length=None), True),
        (usage, True),
        (x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), False),
        (x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False),
        (x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), False),
    ]:
        builder = builder.add_extension(extension, critical)
    pem = serialization.Encoding.PEM
    path.write_bytes(builder.sign(signer, hashes.SHA256()).public_bytes(pem))
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.with_suffix(".key").write_bytes(private)
    return key, subject


async def test_a_private_authority_is_trusted_only_when_named(browsers, tmp_path):
    certify(tmp_path / "site.pem", "site", certify(tmp_path / "ours.pem", "ours"))
    certify(tmp_path / "theirs.pem", "theirs")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "site.pem", tmp_path / "site.key")
    server = PageServer({"/": "<h1>Secure</h1>"})
    server._server.socket = tls.wrap_socket(server._server.socket, server_side=True, do_handshake_on_connect=False)

    def site(ca_file):
        settings = BrowserSettings(ca_file=ca_file and str(tmp_path / ca_file))
        return Site(url=server.url.replace("http", "https"), browser=settings)

    with server:
        for ca_file in ("", "theirs.pem"):
            with pytest.raises(SiteError, match="ca_file"):
                await browsers.session(site(ca_file))
        async with entered(browsers, site("ours.pem")):
            assert "/" in server.targets


@pytest.mark.parametrize(
    ("user", "works", "tried"), [(1000, True, [True]), (1000, False, [True, False]), (0, True, [False])]
)
async def test_the_sandbox_is_on_wherever_it_can_run(monkeypatch, user, works, tried):
    asked = []

    async def start(chromium_sandbox, **_):
        asked.append(chromium_sandbox)
        if chromium_sandbox and not works:
            raise Error("No usable sandbox")

    monkeypatch.setattr(os, "geteuid", lambda: user)
    await launch(SimpleNamespace(chromium=SimpleNamespace(launch=start)), Site())
    assert asked == tried
