"""Every pattern in the signal files has two examples beside it, and both are run."""

import re
import tomllib

import pytest

from muster.detect.hit import BUILT_IN
from muster.detect.words import language
from muster.detect.words.builtin import read

EXAMPLES = re.compile(r"    '(.*)',\n    # fires: (.*)\n    # silent: (.*)")
VETOES = ("unless", "not_after", "not_under")
FILES = sorted(language.FOLDER.rglob("*.toml"))


def patterns(path):
    """Each pattern with its examples, its table, its signal (if it has one) and its key."""
    text = path.read_text("utf-8")
    tables = tomllib.loads(text)
    examples = iter(EXAMPLES.findall(text))
    for detector in (name for name in tables if name in BUILT_IN):
        table = tables[detector]
        for signal in [None, *table["signals"]]:
            for key in (key for key in signal or table if key in ("match", *VETOES)):
                for pattern in (signal or table)[key]:
                    written, *pair = next(examples, (None,))
                    assert written == pattern, f"no examples under {pattern}"
                    yield (
                        pattern,
                        [one.replace(r"\n", "\n") for one in pair],
                        detector,
                        table,
                        signal,
                        key,
                    )


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_pattern_fires_on_one_example_and_is_silent_on_the_other(path):
    code = path.stem if path.parent == language.FOLDER else path.parent.name
    wrong = []
    for pattern, (fires, silent), detector, table, signal, key in patterns(path):

        def found(text, table, signals, detector=detector):
            sentences, languages = read(text, BUILT_IN[detector])
            rules = language.Rules(table | {"signals": signals}, code)
            return code in languages and any(rules.matches(sentences))

        signals = [signal] if signal else [one for one in table["signals"] if one["weight"] > 0]
        if not found(fires, table, [signal | {key: [pattern]}] if key == "match" else signals):
            wrong.append(("should fire", fires))
        if found(silent, table, signals):
            wrong.append(("should be silent", silent))
        if key != "match":
            rest = {key: [other for other in (signal or table)[key] if other != pattern]}
            without = (table, [signal | rest]) if signal else (table | rest, signals)
            if not found(silent, *without):
                wrong.append(("is silent without its pattern", silent))
    assert not wrong, "; ".join(f"{text!r} {fault}" for fault, text in wrong)
