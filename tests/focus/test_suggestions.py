"""The sentences are model-written fiction."""

import pytest

from stream_app import Entry
from stream_app.focus.suggestions import AliasFinder
from stream_app.text.analyzer import analyze


def suggested(entry, *texts):
    finder = AliasFinder([entry])
    for text in texts:
        finder.read(analyze(text))
    return [each.alias for _, suggestions in finder.suggestions() for each in suggestions]


@pytest.mark.parametrize(
    ("name", "text", "alias"),
    [
        ("Zelensky", "Сьогодні Зеленський відкрив міст.", "Зеленський"),
        ("Zelensky", "Heute hat Selenskyj eine Brücke eröffnet.", "Selenskyj"),
        ("Zelensky", "افتتح زيلينسكي الجسر اليوم.", "زيلينسكي"),
        ("Zelensky", "היום זלנסקי פתח גשר.", "זלנסקי"),
        ("Zelensky", "今日、ゼレンスキーが橋を開いた。", "ゼレンスキー"),
        ("Zelensky", "오늘 젤렌스키 대통령이 왔다.", "젤렌스키"),
        ("Ada Velmar", "Вчера Ада Велмар открыла мост.", "Ада Велмар"),
        ("Велмар", "The boats of Velmar are in.", "Velmar"),
        ("Li Mingyuan", "今天李明远参观了大桥。", "李明远"),
    ],
)
def test_a_name_is_found_by_its_sound(name, text, alias):
    assert suggested(Entry(name), text) == [alias]


def test_forms_of_a_suggestion_and_what_the_entry_finds_already_are_left_out():
    texts = ["Це Велмар.", "Немає Велмара.", "Это Велмар.", "It is Velmar.", "Είναι η Βέλμαρ."]
    assert suggested(Entry("Velmar", aliases=["Βέλμαρ"]), *texts) == ["Велмар"]


def test_other_names_and_ordinary_words_are_not_suggested():
    assert suggested(Entry("Putin"), "Это Байден и Патон.", "It is Patton.") == []
    assert suggested(Entry("Most"), "Мост открыт. Это новый мост.") == []
