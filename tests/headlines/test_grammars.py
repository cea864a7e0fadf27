import tomllib
from collections import Counter
from importlib.resources import files

import pytest

from stream_app.text.language.grammar import ROLES, grammar_of
from stream_app.text.language.lexicon import language_scripts
from stream_app.text.unicode.folding import fold
from stream_app.text.unicode.scripts import SCRIPTS

SETTINGS = {"order", "prefixes"}


def tables():
    for file in sorted((files("stream_app.text.language") / "grammars").iterdir(), key=str):
        script, shared = file.name.removesuffix(".toml"), tomllib.loads(file.read_text(encoding="utf-8"))
        for language in [key for key, value in shared.items() if isinstance(value, dict)]:
            yield pytest.param(script, language, shared.pop(language), id=language)
        yield pytest.param(script, "", shared, id=script)


each_table = pytest.mark.parametrize(("script", "language", "table"), list(tables()))


@each_table
def test_a_table_names_a_known_language_and_known_roles(script, language, table):
    assert language_scripts()[language] == script if language else script in (*SCRIPTS, "Jpan", "Kore")
    assert set(table) <= {*ROLES[2:], *SETTINGS}
    assert grammar_of(language, script).roles.any() == bool(set(table) - {"order"})


@each_table
def test_no_entry_has_two_roles(script, language, table):
    lists = [{fold(entry) for entry in table[role].split()} for role in set(table) - SETTINGS]
    assert [entry for entry, roles in Counter(e for each in lists for e in each).items() if roles > 1] == []
