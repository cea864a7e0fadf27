"""The sentences are model-written fiction."""

import unicodedata

import pytest

from stream_app import Entry, Watchlist
from stream_app.text.analyzer import analyze


def forms(name, text, language=None):
    hits = Watchlist([Entry(name)]).find(analyze(text), language)
    return [text[match.start : match.end] for hit in hits for match in hit.matches]


FORMS = {
    "ru": {
        "Владимир Путин": "Владимира Путина|Владимиром Путиным",
        "Нижний Новгород": "Нижнем Новгороде|Нижнего Новгорода",
        "Пётр": "Петр|Петра|ПЕТРОМ",
        "Павел": "Павлу",
        "Мария Ветрова": "Марии Ветровой",
        "Чёрное море": "Черном море|Чёрного моря",
    },
    "uk": {
        "Київ": "Києві|Києва|КИЄВОМ",
        "Львів": "Львова",
        "Тернопіль": "Тернополі",
        "Кривий Ріг": "Кривого Рогу",
        "Америка": "Америці",
        "Білорусь": "Білоруссю",
        "Трамп": "Трампа|Трампом",
        "Зеленський": "Зеленського",
    },
    "pl": {
        "Warszawa": "Warszawie|Warszawą",
        "Kraków": "Krakowie",
        "Polska": "Polsce",
        "Lech Wałęsa": "Lecha Wałęsy|Lech Walesa",
        "Kowalski": "Kowalskiego",
        "Niemcy": "Niemczech|Niemiec",
    },
    "cs": {"Praha": "Praze", "Karel Čapek": "Karla Čapka"},
    "hr": {"Zadar": "Zadru", "Đoković": "Đokovićem|Djokovic"},
    "lt": {"Vilnius": "Vilniuje|Vilniaus", "Kaunas": "Kaune", "Lietuva": "Lietuvos"},
    "lv": {"Rīga": "Rīgā|Rīgas", "Baltais nams": "Baltajā namā"},
    "fi": {
        "Helsinki": "Helsingissä|Helsinkiin",
        "Virtanen": "Virtasen",
        "Turku": "Turussa",
        "Lahti": "Lahden",
    },
    "et": {"Tallinn": "Tallinnas", "Euroopa Liit": "Euroopa Liidu", "Tartu": "Tartusse"},
    "hu": {"Budapest": "Budapesten|Budapesttel", "Anna": "Annát", "Kovács": "Kováccsal"},
    "tr": {"Erdoğan": "Erdogan|ERDOĞAN", "İzmir": "Izmir|İzmirde"},
    "de": {"Müller": "Mueller|Müllers", "Europäische Union": "Europäischen Union"},
    "ro": {"Moldova": "Moldovei", "Uniunea Europeană": "Uniunii Europene", "Anca": "Ancăi"},
    "sk": {"Košice": "Košiciach", "Spojené štáty": "Spojených štátov"},
    "sl": {"Koper": "Kopru", "Združene države": "Združenih držav", "Hrvaška": "Hrvaškem"},
    "el": {"Αθήνα": "ΑΘΗΝΑ|Αθήνας", "Νίκος Παππάς": "Νίκου Παππά"},
    "he": {"הבנק הלאומי": "לבנק הלאומי|והבנק הלאומי", "ורשה": "בוורשה", "חיפה": "ובחיפה"},
    "ar": {"العراق": "للعراق|وبالعراق", "سوريا": "سورية", "عبد الله": "عبدالله", "أحمد": "لاحمد"},
    "hi": {"कोलकाता": "कोलकाते", "ग़ाज़ा": "गाजा"},
    "bn": {"ঢাকা": "ঢাকায়|ঢাকার"},
    "ta": {"சென்னை": "சென்னையில்|சென்னைக்கு", "தமிழ்நாடு": "தமிழ்நாட்டில்", "சேலம்": "சேலத்தில்"},
    "ka": {"თბილისი": "თბილისში"},
    "hy": {"Երևան": "Երևանում"},
    "ko": {"서울": "서울에서는", "김": "김은", "LG": "LG는"},
    "zh": {"习近平": "習近平", "臺灣": "台湾"},
    "en": {"U.S.": "US", "UK": "U.K", "Marks & Spencer": "Marks and Spencer", "Velmar Inc": "Velmar, Inc"},
}


@pytest.mark.parametrize("language", FORMS)
@pytest.mark.parametrize("normal_form", ["NFC", "NFD"])
def test_a_dictionary_form_finds_the_others(language, normal_form):
    for name, spellings in FORMS[language].items():
        for spelling in unicodedata.normalize(normal_form, spellings).split("|"):
            assert forms(name, f"12 {spelling} 34", language) == [spelling], name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Port Eldon", "At the port, Eldon waited."),
        ("Port Eldon", "They left the port. Eldon waited."),
        ("Port Eldon", "At the port (Eldon) they waited."),
        ("Austria", "The Austrian team won the match."),
        ("Mark", "The Market is closed for the day."),
        ("Velmar", "A Velmarian ship is in the port."),
        ("Иран", "Ирак подписал договор."),
        ("Вера", "Он говорил о вере и надежде."),
        ("WHO", "Who knows who is in the port?"),
        ("US", "Give us the keys."),
        ("US", "USA odmítly dohodu."),
        ("Canal", "It was on Canal+ last night."),
        ("ガス", "カスが残った。"),
        ("김", "김치가 맛있다."),
    ],
)
def test_what_is_another_word(name, text):
    assert forms(name, text) == []


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("ООО Ромашка", "Договор с ООО «Ромашка» подписан.", "ООО «Ромашка"),
        ("EU komissio", "Se on EU:n komission päätös.", "EU:n komission"),
        ("Moreau, Zoé", "It was signed by Moreau, Zoe.", "Moreau, Zoe"),
        ("Helsinki", "Quill on Helsingissä.", "Helsingissä"),  # "on" is English too
        ("Jean Luc", "It was signed by Jean-Luc.", "Jean-Luc"),
        ("Velmar", "the boats of velmar are in.", "velmar"),
        ("Путин", "вчера мы слушали путина весь вечер", "путина"),
        ("Київ", "The sign said «у Києві» in the hall of the old station.", "Києві"),
    ],
)
def test_what_does_not_hide_a_name(name, text, expected):
    assert forms(name, text) == [expected]


def test_a_word_that_one_text_ruled_out_still_counts_in_another():
    watchlist = Watchlist([Entry("Путин"), Entry("ferry")])
    texts = ["Рыбаки ждут путина ради.", "вчера мы слушали путина весь вечер", "Рыбаки ждут путина ради."]
    assert [len(watchlist.find(analyze(text))) for text in texts] == [0, 1, 0]


def test_the_declared_language_adds_its_rules():
    text = "The sign in the hall said that the train would stop in Helsingissä."
    assert (forms("Helsinki", text), forms("Helsinki", text, "fi-FI")) == ([], ["Helsingissä"])


def test_a_name_is_found_wherever_a_transcript_is_cut():
    for before in range(10, 40):
        text = "word " * before + "port eldon " + "word " * 60
        assert forms("Port Eldon", text) == ["port eldon"]
