import os
import time
from contextlib import suppress
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.base.errors import MusterError
from muster.base.own_call import FIRST_LINE, VARIABLE
from muster.model.client import ModelFailed, ModelUnavailable, _object_in, find_model, last_call
from support.model import FakeModel, runs


@dataclass
class Colour:
    name: str
    number: int | None = None


@pytest.fixture
def prompt(tmp_path):
    path = tmp_path / "colour.md"
    path.write_text("What colour is $thing? It costs $5.")
    return path


def test_there_is_no_model_unless_one_is_set(home):
    assert find_model(home) is None
    assert last_call(home) is None


@pytest.mark.parametrize(
    "reply",
    [
        {"name": "青", "number": 3},
        'Sure!\n```json\n{"name": "青", "number": "3", "why": "sky"}\n```\n',
        '<think>maybe {red}</think>{"name": "青", "number": 3}',
    ],
)
def test_a_reply_is_read_however_it_is_wrapped(home, prompt, reply):
    FakeModel(home, reply)
    assert find_model(home).ask(prompt, Colour, thing="sky") == Colour("青", 3)


def test_a_call_is_marked_redacted_and_made_in_an_empty_folder(home, prompt):
    fake, secret = FakeModel(home, {"name": "x"}), "ghp_" + "a1B2" * 9
    find_model(home).ask(prompt, Colour, thing=f"$thing {secret}")
    (call,) = fake.calls
    assert call["prompt"].startswith(f"{FIRST_LINE}\n\nWhat colour is $thing ")
    assert secret not in call["prompt"]
    assert (call["env"][VARIABLE], call["files"]) == ("1", [])


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("", "it is empty"),
        ("Blue, I think.", "no JSON object"),
        ('{"name": "a"} {"name": "b"}', "not one valid JSON object"),
        ({"colour": "blue"}, "missing required field `name`"),
        ({"name": ["blue"]}, "Expected `str`"),
        (runs("print('Not logged in'); sys.exit(1)"), "exited with 1: Not logged in"),
        (runs("while True: print('y' * 9999)"), "printed over"),
    ],
)
def test_a_bad_reply_is_a_failure_that_is_recorded(home, prompt, reply, cause):
    FakeModel(home, {"name": "blue"}, reply)
    model = find_model(home)
    model.ask(prompt, Colour, thing="sky")
    with pytest.raises(ModelFailed, match=cause):
        model.ask(prompt, Colour, thing="sky")
    assert cause in last_call(home).failure
    assert last_call(home).worked


@pytest.mark.skipif(os.name == "nt", reason="process groups")
def test_a_command_that_hangs_is_stopped_with_its_children(home, prompt, tmp_path):
    beat = tmp_path / "beat"
    child = f"os.fork()\nwhile True: open({str(beat)!r}, 'a').write('x'); time.sleep(0.01)"
    FakeModel(home, runs(child), timeout=0.5)
    with pytest.raises(ModelFailed, match=r"no reply in 0\.5 s"):
        find_model(home).ask(prompt, Colour, thing="sky")
    time.sleep(0.05)
    beat.unlink(missing_ok=True)
    time.sleep(0.1)
    assert not beat.exists()


def test_a_run_stops_at_its_budget(home, prompt):
    fake = FakeModel(home, {"name": "blue"}, max_calls=1)
    model = find_model(home)
    model.ask(prompt, Colour, thing="sky")
    with pytest.raises(ModelUnavailable, match="budget of 1"):
        model.ask(prompt, Colour, thing="sky")
    assert len(fake.calls) == 1


def test_a_run_gives_up_on_a_command_that_keeps_failing(home, prompt):
    fake = FakeModel(home, runs("sys.exit(1)"))
    model = find_model(home)
    for _ in range(5):
        with pytest.raises(ModelFailed):
            model.ask(prompt, Colour, thing="sky")
    assert len(fake.calls) == 3


def test_the_persons_prompt_replaces_the_shipped_one(home, prompt):
    fake = FakeModel(home, {"name": "bleu"})
    own = home.config / "prompts" / "colour.md"
    own.parent.mkdir()
    own.write_text("Couleur de ${thing} ?\r\n", encoding="utf-16")
    find_model(home).ask(prompt, Colour, thing="ciel")
    assert fake.prompts[0].endswith("Couleur de ciel ?\n")
    own.write_text("Couleur de $chose ?")
    with pytest.raises(ModelFailed, match=r"colour\.md: the prompt never uses \$thing"):
        find_model(home).ask(prompt, Colour, thing="ciel")


def test_a_missing_program_is_named(home, configure, prompt):
    configure('[model]\ncommand = "no-such-model --fast"')
    with pytest.raises(ModelUnavailable, match="no-such-model was not found"):
        find_model(home).ask(prompt, Colour, thing="sky")


def test_a_command_may_be_typed_as_one_string(home, configure):
    configure("[model]\ncommand = '~/bin/ask -s \"Be brief\" C:\\models'")
    assert find_model(home).command == [str(home.user / "bin/ask"), "-s", "Be brief", "C:\\models"]


def test_a_preset_takes_a_model_name(home, configure):
    configure('[model]\npreset = "Claude"\nname = "haiku"')
    model = find_model(home)
    assert model.name == "claude haiku"
    assert model.command[-2:] == ["--model", "haiku"]
    assert model.command[model.command.index("--tools") + 1] == ""


def test_a_misspelt_preset_gets_a_suggestion(home, configure):
    configure('[model]\npreset = "claud"')
    with pytest.raises(MusterError, match="Did you mean claude"):
        find_model(home)


@given(st.text('{}[]":, a1\n\\'))
def test_any_reply_is_an_object_or_a_refusal(printed):
    with suppress(ValueError):
        assert isinstance(_object_in(printed), dict)
