import pytest

from stream_app import summarize
from stream_app.cli.demo.stories import load_stories
from stream_app.text.analysis import FUNCTION_WORD
from stream_app.text.analyzer import analyze
from stream_app.text.words.terms import spellings

# Model-written fiction.
BANK = (
    "The Bank of Eldon raised its interest rate on Monday to 4.5 percent. Governor Ada Brill said the "
    "interest rate would stay high in 2031. Brill blamed the harvest. Poor harvests have lifted prices, and "
    "the government fears that prices will rise in 2031. The government meets on Monday."
)


def keywords(text, **options):
    return summarize(text, **options)["keywords"]


def test_names_and_collocations_are_one_keyword():
    assert {"Bank of Eldon", "interest rate", "Ada Brill"} <= set(keywords(BANK))


def test_no_number_day_verb_or_near_duplicate():
    found = keywords(BANK)
    assert not {"2031", "4.5", "Monday", "raised", "Brill", "rate"} & set(found)


@pytest.mark.parametrize("story", load_stories(), ids=lambda story: story["lang"])
def test_up_to_eight_in_the_sources_spelling_and_no_function_word(story):
    found, text = keywords(story["text"]), analyze(story["text"])
    function_words = {
        w for w, flags in zip(spellings(text), text.term_flags, strict=True) if flags & FUNCTION_WORD
    }
    assert 1 <= len(set(found)) == len(found) <= 8
    assert all(keyword in story["text"] and keyword.casefold() not in function_words for keyword in found)


def test_an_unknown_language_gives_only_what_it_repeats():
    text = (
        "Zq bralimo kwu tavenki zq murado. Zq tavenki zq pelisha kwu bralimo. Kwu sandoki zq bralimo tavenki."
    )
    assert analyze(text).language == ""
    assert set(keywords(text)) == {"bralimo", "tavenki"}


STORIES = {story["lang"]: story["text"] for story in load_stories()}
QUOTATIONS = {
    "The head of the port said that the end of the strike was in the hands of the crew of the ferry, and "
    "that the rest of the fleet was in the care of the state.": {"the", "of", "of the"},
    "Le chef de la police de la ville a dit que la fin de la grève de la flotte est dans les mains de la "
    "maire et de la reine de la région.": {"de", "la", "de la"},
    "यह नाव नई है और यह पुल पुराना है लेकिन यह घाट बंद है और यह सड़क खुली है और यह गाँव दूर है।": {"है", "यह", "और"},
}


@pytest.mark.parametrize("quotation", QUOTATIONS, ids=["en", "fr", "hi"])
@pytest.mark.parametrize("language", STORIES)
def test_no_function_word_of_a_quoted_language(language, quotation):
    summary = summarize(f"{STORIES[language]}\n\n{quotation}")
    assert summary["keywords"]
    assert not QUOTATIONS[quotation] & {word.lower() for word in summary["keywords"]}


def test_a_word_that_only_looks_foreign_stays():
    text = (
        "A war has closed the port. The war began in the north, and a man who fled the war says that many "
        "will die. Few boats have sailed since the war reached the coast."
    )
    assert "war" in keywords(text)


def test_a_title_of_address_is_no_keyword_and_initials_keep_their_dot():
    summary = summarize(
        "Mr. Brill sold the ferry. The U.N. had asked Mr. Brill and Mr. Okoro for it at 6 p.m. on Monday. "
        "Mr. Okoro met the U.N. at 7 p.m. and Dr. Vane at 8 p.m. in the harbour."
    )
    found = summary["keywords"]
    assert "U.N." in found
    assert not {"Mr", "Dr", "p.m", "p.m.", "U.N"} & set(found)


def test_a_title_lifts_its_words():
    assert "government" not in keywords(BANK)[:3]
    assert "government" in keywords(BANK, title="Government")[:3]


# Each text is model-written fiction, with keywords that it must have and words that no keyword may hold.
CASES = {
    "ampersand": ("B&Z cut its fares. Pilots who fly for B&Z were told that B&Z would grow.", "B&Z", ""),
    "plus": (
        "The port's software is in C++ and F#. The city sold its rights to Velmar+ in the end.",
        "C++|F#|Velmar+",
        "",
    ),
    "saint": ("A barge sank near St. Odile. The mayor of St. Odile closed the river.", "St. Odile", ""),
    "finnish ending": (
        "Velmar on EU:n suurin satama, ja se on myös vanha. EU:n mukaan satama ei ole EU:lle kallis.",
        "EU",
        "n lle EU:n",
    ),
    "turkish ending": (
        "Bu sabah bir gemi Velmar'ın limanına girdi ve daha sonra Velmar'dan ayrıldı.",
        "Velmar",
        "ın dan",
    ),
    "rare form used once": (
        "Bu sabah bir gemi Velmar'ın limanına girdi ve kaptan da arkadaşlarımızı bir daha görmedi.",
        "Velmar",
        "arkadaşlarımızı",
    ),
    "opener": (
        "Yesterday VELMAR seized the port. Meanwhile Ostrand closed its border with Eldon.",
        "VELMAR|Ostrand",
        "Yesterday Meanwhile",
    ),
    "day after a name": (
        "The union told Velmar Tuesday that the strike was over. The strike began in March.",
        "Velmar|strike",
        "Tuesday March",
    ),
    "month in a name": ("The judge fined Odile May on 3 May. Odile May will appeal.", "Odile May", "3"),
    "titles": ("The bill was signed by Prime Minister Ada Brill in Eldon.", "Ada Brill", "Prime Minister"),
    "portfolio": (
        "The bill was signed by Velmarian Foreign Minister Ada Brill in Eldon.",
        "Ada Brill",
        "Foreign Minister",
    ),
    "portfolio alone": (
        "Le ministre de la Santé a fermé le port de Velmar. Il est resté dans le port.",
        "Velmar",
        "Santé",
    ),
    "post and holder": (
        "The President of Ostrand Ada Velmari opened the bridge. The bridge is the longest in the land.",
        "Ada Velmari|Ostrand",
        "President",
    ),
    "post with an acronym": (
        "Il presidente VRT Ada Velmari ha aperto il ponte. Il ponte è il più lungo che ci sia.",
        "Ada Velmari|VRT",
        "presidente",
    ),
    "firm after a post": (
        "The director of Velmar Water Services resigned. She had closed the dam.",
        "Velmar Water Services",
        "director",
    ),
    "surname that is a title": (
        "Le port a été vendu par Odile Le Maire. Elle ne dit pas à qui.",
        "Odile Le Maire",
        "",
    ),
    "small first letter": ("The shop sold its stock on the vMart Outlet in the end.", "vMart Outlet", ""),
    "speakers": (
        "QV: Why is the ferry late? AB: The ferry has no ramp. QV: Who broke the ramp? AB: We do not know.",
        "ferry",
        "QV AB",
    ),
    "century": ("Most w Velmarze jest z XIX wieku, ale nie wiadomo, co się z nim stanie.", "Velmarze", "XIX"),
    "plural with an accent": (
        "Los camiones son de Velmar. Los camiones no llegan, y el camión que llega es el camión de ayer.",
        "camiones",
        "camión",
    ),
    "japanese compound": (
        "青波市はQXカードを受給者に配った。受給者はQXカードを使う。",
        "QXカード|受給者",
        "QX 受給",
    ),
    "ampersands": (
        "Shares in Q&V fell after VX&T sued Brill & Okoro. The case is about R&D at the firm.",
        "Q&V|VX&T|Brill & Okoro|R&D",
        "Q V T",
    ),
    "mount": ("Snow closed the road from Ft. Velmar to Mt. Odile in the night.", "Ft. Velmar|Mt. Odile", ""),
    "link": (
        "The prize went to Ada von der Brill and to Omar al-Velmari in Eldon.",
        "Ada von der Brill|Omar al-Velmari",
        "",
    ),
    "holder of the": (
        "The talks were led by Ada Velmari of the Ostrand Trust. Velmari said that they had failed.",
        "Ada Velmari|Ostrand Trust",
        "of the",
    ),
    "two names or one": (
        "The talks in Eldon were led by Ada Velmari of the Ostrand Trust.",
        "Eldon",
        "of the",
    ),
    "body of the": (
        "The talks were led by the National Council of the Marshes in Eldon.",
        "National Council of the Marshes",
        "",
    ),
    "nationality": ("The prize went to the Canadian Ada Velmari in the end.", "Ada Velmari", "Canadian"),
    "leading article": (
        "Le port est fermé. Selon Le Courrier Velmarien, il le sera, et The Eldon Post le dit aussi.",
        "Courrier Velmarien|Eldon Post",
        "Le The",
    ),
    "name with a small adjective": (
        "Le port a été vendu par le Conseil régional. Il ne dit pas à qui.",
        "Conseil régional",
        "",
    ),
    "part of a name": (
        "The port of Eldon was shut by the Federal Office of weights.",
        "Eldon",
        "Federal Office",
    ),
    "genitive": (
        "Det er Norges eldste ferje, og den er ikke i Velmar nå. Ada Brills mannskap sier at Velmars havn er "
        "stengt, og at Ostrands kaptein ikke har vært der.",
        "Norge|Velmar",
        "Norges Velmars Brills Ostrands",
    ),
    "name in s": (
        "Det är inte klart om färjan går till Paris, men den är nu hos Velmaris.",
        "Paris|Velmaris",
        "",
    ),
    "verbs": (
        "The dam leaks. They inspected the dam and warned that it leaks badly. We warned them again.",
        "dam",
        "inspected warned badly",
    ),
    "vague": (
        "People had no time. Many people waited for the ferry, and people lost time on the ferry.",
        "ferry",
        "people People time",
    ),
    "measures": (
        "The toll rose five percent to nine dollars in two years. The toll rose six percent in ten years.",
        "toll",
        "percent dollars years",
    ),
    "caption": (
        "Photo: Odile Marsh/Velmar Images\n\nThe ferry to Eldon is late again. The ferry has a broken ramp.",
        "ferry|Eldon",
        "Odile Marsh Images",
    ),
    "dateline": (
        "OSTRAND (Velmar) - The ferry to Eldon is late again. The ferry has a broken ramp.",
        "ferry|Eldon",
        "OSTRAND Velmar",
    ),
    "capitals": (
        "The ferry hit the pier in Eldon. WE SAW IT COME IN TOO FAST. The ferry is now closed.",
        "ferry",
        "SAW COME FAST",
    ),
    "portuguese day": (
        "A ponte fecha em Velmar na quarta-feira. A ponte abre na quinta-feira, e não na quarta-feira.",
        "ponte",
        "quarta-feira quinta-feira",
    ),
    "polish day": (
        "W czwartek most w Velmarze nie był otwarty. Jest w remoncie, ale w czwartek się to zmieni.",
        "Velmarze",
        "czwartek",
    ),
    "korean": (
        "해솔시가 산업단지를 열었다. 해솔시는 전문가 회의도 열었다. 전문가는 산업단지에 찬성했다.",
        "해솔시|산업단지",
        "해솔시가 산업단지를 전문 열었다",
    ),
    "korean name that ends like a particle": (
        "료헤이 선장이 청파항에서 배를 구했다. 료헤이 선장은 오늘 청파항에 돌아왔다.",
        "료헤이 선장|청파항",
        "오늘",
    ),
    "noun before its verb": ("The toll rose in Eldon. Then the toll rose again.", "toll", "rose"),
    "hebrew": (
        "הממשלה אישרה אתמול את הקמת הנמל. בממשלה אמרו כי לנמל יש תקציב, והעבודות בנמל יחלו בקרוב.",
        "ממשלה|נמל",
        "בממשלה לנמל בנמל אתמול אמרו",
    ),
    "hebrew noun that begins like the article": (
        "העיר בנתה מתקן התפלה ליד הים. בעיר אמרו כי התפלה היא הפתרון, וכי אין מים בלי התפלה.",
        "התפלה",
        "תפלה",
    ),
    "arabic": (
        "افتتحت الحكومة الميناء يوم الخميس. وقالت إن السفن وصلت للميناء، وإن العمل بالميناء مهم للحكومة.",
        "الميناء|الحكومة",
        "للميناء بالميناء للحكومة الخميس وقالت",
    ),
    "japanese": (
        "青波市は昨日、海底トンネルの建設を始めた。海底トンネルは来年に完成する。",
        "海底トンネル",
        "昨日 来年 始め",
    ),
}


@pytest.mark.parametrize(("text", "wanted", "unwanted"), CASES.values(), ids=CASES)
def test_keywords_are_whole_names_and_noun_phrases(text, wanted, unwanted):
    found = keywords(text)
    assert set(wanted.split("|")) <= set(found)
    assert not set(unwanted.split()) & set(" ".join(found).split())


WEEKDAYS = {
    "de": (
        "Der Hafen von Velmar ist am {} zu. Auch die Fähre ist am {} nicht da, und am {} ist es kalt.",
        "Donnerstag",
    ),
    "es": (
        "El puerto de Velmar cierra el {}. La obra empieza el {} y no se sabe si acaba el {}.",
        "miércoles",
    ),
    "fr": ("Le port de Velmar ferme le {}. La grève est pour le {} et elle ne finit pas le {}.", "vendredi"),
    "it": ("Il porto di Velmar chiude il {}. Lo sciopero è per il {} e non finisce il {}.", "giovedì"),
    "nl": (
        "De haven van Velmar is op {} dicht. Het veer is er op {} niet, en ook niet op de {} erna.",
        "zaterdag",
    ),
    "pt": ("O porto de Velmar fecha na {}. A greve é na {} e não acaba na {}.", "terça-feira"),
    "ru": ("Порт Velmar закрыт в {}. Это было в {}, но и в {} он не работал.", "пятницу"),
    "sv": ("Hamnen i Velmar är stängd på {}. Det är inte klart på {} och inte heller nästa {}.", "torsdag"),
}


@pytest.mark.parametrize(("text", "day"), WEEKDAYS.values(), ids=WEEKDAYS)
def test_a_repeated_weekday_is_no_keyword(text, day):
    found = keywords(text.replace("{}", day))
    assert found
    assert day not in " ".join(found)


FILLER = "It was what we had been told it would not be, and so it was not there. "


def test_a_lone_noun_needs_more_uses_than_a_name_and_more_in_a_longer_text():
    assert keywords("It hit a buoy in Velmar.") == ["Velmar"]
    brief = "It hit a buoy in Velmar. The buoy sank. "
    assert "buoy" in keywords(brief)
    assert keywords(brief + FILLER * 12) == ["Velmar"]
    assert "buoy" in keywords(brief + FILLER * 12 + "The buoy is there. " * 2)


def test_a_lone_noun_must_be_in_the_opening_or_the_title():
    text = (
        "It was in Velmar. "
        + "Velmar was what we had been told it would not be. " * 12
        + "The buoy is there. " * 4
    )
    assert "buoy" not in keywords(text)
    assert "buoy" in keywords(text, title="Buoy")


def test_at_most_two_lone_nouns():
    assert len(keywords("The buoy, the barge and the pier are there. " * 3)) == 2


def test_a_noun_that_only_leads_on_to_another_is_no_keyword():
    assert keywords("It was a surge of the kelp. We saw the surge of it, and the kelp is there.") == ["kelp"]


@pytest.mark.parametrize(
    "text", ["...", "It was so.", "12 34", "A", "Ab of", "Ab's", "K&", "Mayor", "Mayor of", "Ab:", "ו", "은"]
)
def test_a_text_with_nothing_to_name_has_few_keywords_or_none(text):
    assert set(keywords(text)) <= {"Ab"}
