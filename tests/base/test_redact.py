import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.base.redact import REDACTED, redact
from support.secrets import SECRETS


@pytest.mark.parametrize(("written", "secret"), SECRETS.items())
def test_a_secret_goes_and_its_surroundings_stay(written, secret):
    result = redact(f"before {written} after")
    assert secret not in result
    assert result.startswith("before ") and result.endswith(" after") and REDACTED in result


@pytest.mark.parametrize(
    "text",
    [
        "git push origin task-management-dashboard-2",
        "token = next_token(stream)",
        "password: required",
        'curl -H "Authorization: Bearer $TOKEN" https://example.com:8443/a@b',
        "export API_KEY=${API_KEY}",
        "max_tokens=100000",
        "if token == expected1:",
        "apiKey: process.env.API_KEY2",
        "ssh git@example.com && docker run -u 1000:1000 app",
        "CACHE_KEY=products TOKEN_LIMIT=100000",
        "primary_key: 08af2146-81be-41d9-9b91-747b3c65bac4",
        "cat src/auth/token/RefreshTokenRotationService/index2.ts",
        "open http://localhost:5173/@vite/client",
        "The bearer authentication scheme",
        "PASS=0; FAIL=0; PASS=$((PASS + 1)); BYPASS=enabled",
        "cd a;PWD=/srv/shop",
        "The password is wrong, or the password is base64-encoded; a password is 8 characters.",
        "On this machine the password prompt hangs",
    ],
)
def test_ordinary_code_and_prose_are_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize("run", ["key=", "token:", "password=", "password=$", "token=a("])
def test_a_long_run_of_names_is_read_a_bounded_way_from_each(run, monkeypatch):
    from muster.base.secrets import named_values

    read, unpunctuated = [], named_values._unpunctuated
    monkeypatch.setattr(named_values, "_unpunctuated", lambda v: read.append(v) or unpunctuated(v))
    redact(run * 1_000)
    assert 0 < sum(map(len, read)) <= 250 * 1_000


def test_a_private_key_that_was_cut_short_still_goes():
    body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"
    assert redact("-----BEGIN " + f"PRIVATE KEY-----\n{body}\n{body}\nThen this.") == (
        f"{REDACTED}\nThen this."
    )


def test_a_cut_private_key_goes_although_its_lines_are_numbered():
    numbered = "1: -----BEGIN " + "RSA PRIVATE KEY-----\n2: MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"
    assert redact(numbered) == f"1: {REDACTED}"


@given(st.lists(st.sampled_from([*SECRETS, "token=", "://", "'", "word"])).map(" ".join))
def test_redacting_twice_changes_nothing_more(text):
    assert redact(redact(text)) == redact(text)
