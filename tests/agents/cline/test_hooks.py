import pytest

from support.hooks import ROOT_DELETE, Agent, confirm_clause, repository


@pytest.mark.parametrize(
    "given",
    [
        {"commands": ["ls", ROOT_DELETE]},
        {"commands": ["ls # a comment", {"command": "rm", "args": ["-rf", "/"]}]},
        {"commands": ROOT_DELETE},
        {"command": ROOT_DELETE},
    ],
)
def test_every_command_of_a_call_is_checked(home, given):
    assert Agent(home, home.user, "cline").send("tool", tool_input=given).denial


def test_every_file_of_a_read_cues(home):
    shop = repository(home)
    confirm_clause(home, shop, 1, "Pricing", "Guess", "Ask the HERON", paths=("price.py",))
    files = {"files": [{"path": str(shop / name)} for name in ("cart.py", "price.py")]}

    answer = Agent(home, shop, "cline").send("tool", tool_name="read_files", tool_input=files)

    assert "HERON" in answer.context
