import pytest

from muster.lessons.turn_cues import command_name, command_outline


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("cd api && uv run pytest -q tests/test_pay.py | tail -5", "pytest"),
        ("python -m pytest", "pytest"),
        ("npm run test -- --watch=false", "npm test"),
        ("CI=1 npx vitest run", "vitest"),
        ("./gradlew build", "gradlew build"),
        ("cat notes.txt", ""),
        ("echo 'open", ""),
    ],
)
def test_a_command_is_cut_down_to_its_name(command, name):
    assert command_name(command) == name


@pytest.mark.parametrize(
    ("command", "outline"),
    [
        ("uv run pytest tests/test_pay.py -k quokka --maxfail=2", "uv run pytest -k --maxfail"),
        ("python3 -m pytest", "python3 -m pytest"),
        ("cd api && npm test | tail", "cd api && npm test"),
        ("PYTHONPATH=quokka pytest", "PYTHONPATH=… pytest"),
        ("git commit -m quokka", "git commit -m"),
    ],
)
def test_an_outline_keeps_no_operand(command, outline):
    assert command_outline(command) == outline
