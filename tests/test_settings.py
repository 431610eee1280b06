import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from siteweaver.errors import BadInputError
from siteweaver.settings import load_site, load_spec, read_address, starter_file
from siteweaver.v1.site_pb2 import Site

URL = 'url = "https://shop.test/"\n'


@pytest.fixture
def written(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "site.toml"
        path.write_bytes(text.encode(encoding))
        return path

    return write


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("shop.example.com", "https://shop.example.com/"),
        ("shop.example.com/in?next=http://x/", "https://shop.example.com/in?next=http://x/"),
        ("localhost:8000", "http://localhost:8000/"),
        ("192.168.1.4/admin", "http://192.168.1.4/admin"),
        ("[::1]:3000", "http://[::1]:3000/"),
        ("wiki.internal", "http://wiki.internal/"),
        (" HTTPS://Shop.Example.com:443/#/home ", "https://shop.example.com/#/home"),
        ("bücher.example/für", "https://xn--bcher-kva.example/f%C3%BCr"),
    ],
)
def test_an_address_gets_one_spelling(typed, address):
    assert load_site(typed).url == address


@pytest.mark.parametrize(
    "typed", ["", "ftp://shop.test", "file:///x", "htp:/shop.test", "http//shop.test", "my shop", "shop.test:99999"]
)
def test_what_is_no_web_address_is_refused(typed):
    with pytest.raises(BadInputError, match="not an http or https address"):
        load_site(typed)


@given(st.text() | st.text("htps:/.@[]?#%a1 -").map("http://".__add__))
def test_any_text_is_a_settled_address_or_a_clear_refusal(typed):
    try:
        address = read_address(typed)
    except BadInputError:
        return
    assert read_address(address) == address


@pytest.mark.parametrize(
    "text",
    [
        'url = "https://ann:s3cret@shop.test/"',
        'url = "ann:s3cret@shop.test"',
        'url = "https://ann:s3cret/@shop.test"',
        'url = "https://shop.test/?access_token=s3cret"',
        URL + '[login]\npassword = "s3cret"',
        URL + '[login]\npassword_env = "s3cret!"',
        URL + '[browser]\nproxy = "http://ann:s3cret@proxy.test"',
        URL + '[browser]\nhttp_auth = "ann:s3cret"',
    ],
)
def test_a_secret_is_refused_and_not_repeated(written, text):
    with pytest.raises(BadInputError) as refusal:
        load_site(written(text))
    assert "s3cret" not in str(refusal.value)


def test_every_key_of_the_starter_file_reaches_the_spec(written, tmp_path):
    (tmp_path / "company-ca.pem").touch()
    (tmp_path / "our-tasks.txt").write_text("Find a kettle")
    starter = starter_file("https://shop.test")
    assert load_site(written(starter)).url == "https://shop.test/"
    spec = load_spec(written(re.sub(r"^# (?=\[|\w+ =)", "", starter, flags=re.MULTILINE)))
    assert (spec.max_states, spec.max_tasks) == (200, 200)
    assert (spec.steering.about, len(spec.steering.examples)) == ("A shop for kitchen goods", 1)
    assert spec.own_tasks == ["Find a kettle"]
    assert spec.site == Site(
        url="https://shop.test/",
        owned=True,
        login={
            "url": "https://shop.test/login",
            "username": "user1",
            "password_env": "SITE_PASSWORD",
            "username_field": "#user",
            "password_field": "#password",
        },
        scope={"allow": ["https://help.example.com/*"], "block": ["*/billing/*"]},
        browser={
            "headers_env": {"X-Api-Key": "SITE_KEY"},
            "http_auth_username": "staging",
            "http_auth_password_env": "SITE_HTTP_PASSWORD",
            "viewport_width": 1280,
            "viewport_height": 720,
            "locale": "en-US",
            "proxy": "http://proxy.example.com:3128",
            "ca_file": str(tmp_path / "company-ca.pem"),
        },
        mask=[".customer-email"],
        writes={"allow": ["POST */api/search"], "reset_command": "./reset-staging", "reset_folder": str(tmp_path)},
    )


def test_paths_are_relative_to_the_file_and_the_site(written, tmp_path):
    site = load_site(written(URL + '[login]\nurl = "/in"\nstorage_state = "état.json"\n[writes]\nreset_url = "/reset"'))
    assert site.login.storage_state == str(tmp_path / "état.json")
    assert (site.login.url, site.writes.reset_url) == ("https://shop.test/in", "https://shop.test/reset")


def test_a_file_saved_on_windows_is_read_or_refused_by_its_encoding(written):
    assert load_site(written(URL + "owned = true\r\n", "utf-8-sig")).owned
    with pytest.raises(BadInputError, match="Save it as UTF-8"):
        load_site(written(URL, "utf-16"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('ulr = "shop.test"', "ulr is not a known key. Did you mean url?"),
        (URL + "[limits]\nmax-states = 5", "[limits] max-states is not a known key. Did you mean max_states?"),
        (URL + "max_tasks = 5", "Did you mean [limits] max_tasks?"),
        (URL + "[scope]\nowned = true", "Did you mean owned, above the first [table]?"),
        (URL + "[scope]\nzzz = 1", "The keys there are allow, block."),
        (URL + 'owned = "no"', "owned must be true or false"),
        (URL + "[limits]\nmax_tasks = 0", "[limits] max_tasks must be greater than or equal to 1"),
        (URL + '[privacy]\nmask = ".mail"', "[privacy] mask must be a list"),
        (URL + '[login]\nusername = "ann"', "needs either username and password_env, or storage_state"),
        (URL + '[writes]\nallow = ["/api/search"]', "must be a method and an address"),
        (URL + '[tasks]\nfile = "ours.txt"', "There is no file"),
        (URL + "[limits]\nbudget_usd = inf", "[limits] budget_usd must be a finite number"),
        ("", "url is missing"),
        ("url = shop.test", "line 1"),
    ],
)
def test_a_mistake_gets_one_message_that_names_it(written, text, message):
    with pytest.raises(BadInputError, match=re.escape(message)):
        load_site(written(text))


def test_a_missing_file_is_not_taken_for_a_host(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BadInputError, match="There is no file"):
        load_site("site.toml")


def test_a_tasks_file_is_read_as_people_save_one(written, tmp_path):
    lines = [
        "\ufeff# Ours",
        "1. Find a  kettle ",
        "",
        "- #12: who opened it?",
        '"Open ""Pans"", then stop"',
        "Find a kettle",
    ]
    (tmp_path / "ours.txt").write_text("\r\n".join(lines), encoding="utf-8", newline="")
    spec = load_spec(written(URL + '[tasks]\nfile = "ours.txt"'))
    assert spec.own_tasks == ["Find a kettle", "#12: who opened it?", 'Open "Pans", then stop']


@pytest.mark.parametrize(
    ("content", "cause"),
    [("Find it".encode("utf-16"), "not UTF-8"), ("Find it".encode("utf-16-le"), "line 1"), (b"# none\n", "no task")],
)
def test_a_tasks_file_that_holds_no_plain_tasks_is_refused(written, tmp_path, content, cause):
    (tmp_path / "ours.txt").write_bytes(content)
    with pytest.raises(BadInputError, match=cause):
        load_spec(written(URL + '[tasks]\nfile = "ours.txt"'))
