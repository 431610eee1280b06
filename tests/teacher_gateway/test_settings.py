import re
from pathlib import Path

import pytest

from siteweaver.errors import BadInputError
from siteweaver.settings import load_spec, load_teachers

M1 = 'url = "http://shop.test/"\n[teacher.m1]\nmodel = "small"\n'
REMOTE = M1 + 'base_url = "https://llm.example.com/v1"\n'
PRICES = "input_usd_per_mtok = 0\noutput_usd_per_mtok = 0\n"


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "site.toml").write_text(text)
        return tmp_path / "site.toml"

    return write


@pytest.mark.parametrize(
    ("text", "base_url"),
    [
        (M1 + 'base_url = "localhost:8000/v1/chat/completions"', "http://localhost:8000/v1"),
        (REMOTE + PRICES, "https://llm.example.com/v1"),
    ],
)
def test_a_free_teacher_is_on_loopback_or_priced_at_zero_and_is_not_in_the_spec(written, text, base_url):
    teachers, spec = load_teachers(written(text)), load_spec(written(text))
    assert (teachers.m1.base_url, teachers.m1.input_usd_per_mtok, teachers.HasField("m2")) == (base_url, 0, False)
    assert spec.use_teacher
    assert b"small" not in spec.SerializeToString()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (REMOTE, "[teacher.m1] needs input_usd_per_mtok and output_usd_per_mtok"),
        (M1 + 'base_url = "localhost/v1"\ninput_usd_per_mtok = 1', "needs input_usd_per_mtok and output"),
        (REMOTE + 'input_usd_per_mtok = "$1"', "[teacher.m1] input_usd_per_mtok must be a number"),
        (REMOTE + "input_usd_per_mtok = -1", "greater than or equal to 0"),
        (REMOTE + PRICES + 'api_key = "sk-secret"', "Did you mean api_key_env?"),
        (REMOTE + PRICES + 'api_key_env = "sk-secret"', "must be the name of an environment variable"),
        (M1 + 'base_url = "https://llm.example.com/v1?key=sk-secret"', "no user name, password or query"),
        (M1 + PRICES + 'base_url = "http://llm.example.com"\napi_key_env = "KEY"', "unencrypted"),
        (M1.replace(".m1", ""), "Did you mean [teacher.m1] model"),
        (REMOTE.replace("m1", "m2") + PRICES, "[teacher.m1] is missing"),
    ],
)
def test_a_teacher_that_could_overspend_or_leak_is_refused(written, text, message):
    with pytest.raises(BadInputError) as refusal:
        load_spec(written(text))
    assert message in str(refusal.value)
    assert "sk-secret" not in str(refusal.value)


def test_the_ready_settings_in_the_docs_load(written):
    page = (Path(__file__).parents[2] / "docs/teachers.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    assert len({load_teachers(written(f'url = "shop.test"\n{block}')).m1.base_url for block in blocks}) == 5
