# ruff: noqa: E501  # A sample text reads best on one line.
"""Pruned headlines. Every text is model-written fiction."""

import tomllib
from importlib.resources import files

import pytest
import regex

from stream_app import summarize
from stream_app.headlines.clauses.cues import LISTS, cue_table
from stream_app.text.syntax.weights import GROUPS


def headline(text, size, **options):
    return summarize(text, model="lead", headline_chars=size, **options)["headline"]


def clauses(text):
    """The headline at every size, except those that are marked as cut or are only keywords."""
    written = {headline(text, size) for size in range(14, len(text) + 1)}
    return [each for each in written if not each.endswith("…")]


@pytest.mark.parametrize(
    ("text", "size", "expected"),
    [
        ("On Monday, the Port Eldon harbour board (PEHB) approved a new electric ferry for the Marrow Island route after a year of talks with the islanders, officials said.", 75, ".*arbour board approved (a )?(new )?electric ferry[^,]*"),
        ("Ada Brill, the longest-serving keeper of the lighthouse on the northern cape, has won the Eldon medal.", 40, "Ada Brill has won the Eldon medal"),
        ("Two days after the worst storm in the memory of the islanders, the port has opened to large ships.", 36, "The port has opened to large ships"),
        ("Officials in Marrow Island have confirmed that at least 20 sailors were rescued from a reef.", 45, "At least 20 sailors were rescued( from reef)?"),
        ("Lundi matin, le conseil municipal a voté la fermeture du vieux pont, après un long débat.", 60, "Le conseil municipal a voté la fermeture du vieux pont"),
        ("Ieri sera il consiglio comunale, riunito in seduta straordinaria, ha approvato la chiusura del ponte.", 60, "Il consiglio comunale ha approvato la chiusura del ponte"),
        ("Der Stadtrat hat am Montag nach einer langen Debatte den Kauf einer neuen Fähre beschlossen.", 60, "Der Stadtrat hat den Kauf einer neuen Fähre beschlossen"),
        ("霧ノ沢新聞によると、霧ノ沢町は3月10日、長年にわたって放置されていた古い駅舎の中に診療所を開設した。", 24, "霧ノ沢町は.*診療所を開設した"),
    ],
)  # fmt: skip
def test_it_keeps_the_main_clause(text, size, expected):
    assert regex.fullmatch(expected, headline(text, size))


@pytest.mark.parametrize("before", ["", "ELDON (Wire) - ", "By Ann Lee and Tom Reed\n"])
@pytest.mark.parametrize("figure", ["<1%", "~30%", ".5%", "-5%", "±2%", ">$3 million", "-€2 million"])
def test_a_figure_keeps_its_sign(before, figure):
    message = summarize(
        f"{before}{figure} was the change in the fares of the harbour board's ferries last year."
    )
    assert (message["headline"].startswith(figure), message["summary"].startswith(figure)) == (True, True)


@pytest.mark.parametrize(
    ("text", "claim", "needed"),
    [
        ("The council of Port Eldon will not close the old bridge over the river this year.", "close", "not"),
        ("The missing bell of Port Eldon has not been found in the bay.", "found", "not been"),
        ("The sailor who was bitten near the reef has left hospital.", "bitten", "who was"),
        ("Le maire de Port Eldon ne fermera pas le vieux pont de la ville cette année.", "fermera", "pas"),
        ("Der Stadtrat von Eldon schließt die alte Brücke über den Fluss in diesem Jahr nicht.", "schließt", "nicht"),
        ("Совет города в этом году не закроет старый мост через реку у вокзала.", "закроет", "не "),
        ("नगर परिषद इस साल नदी पर बना पुराना पुल बंद नहीं करेगी।", "पुल बंद", "नहीं"),
        ("霧ノ沢町の議会は今年、川に架かる古い橋を閉鎖しないことを決めた。", "橋を閉鎖", "ない"),
        ("霧ノ沢町の議会は今年、川に架かる古い橋を閉鎖しませんでした。", "橋を閉鎖", "ません"),
        ("云杉岭市议会今年不会关闭河上的旧桥。", "关闭", "不"),
        ("The harbour master took bribes from two shipping firms for years, a former clerk claimed on Monday.", "took bribes", "claimed"),
        ("The harbour master took bribes from two shipping firms for years, his rival said on Monday.", "took bribes", "said"),
        ("The harbour master took bribes from two shipping firms for years, according to a lawsuit.", "took bribes", "according to"),
        ("Police said on Monday that Tom Reed stole the bronze bell from the museum in March.", "stole", "said"),
        ("Officials denied on Monday that the ferry struck a reef near the northern cape.", "struck", "denied"),
        ("Officials have not confirmed that the ferry struck a reef near the northern cape.", "struck", "not confirmed"),
        ("The harbour master allegedly took bribes from two shipping firms for many years.", "took bribes", "allegedly"),
        ("The council will close the old bridge over the river in March if the repairs fail.", "close", "if"),
        ("Unless the state pays, the council will close the old bridge over the river in March.", "close", "Unless"),
        ("The old bridge over the river could collapse within a year, engineers warned on Monday.", "collapse", "could"),
        ("More than 200 passengers of the evening ferry were stranded on the island on Monday.", "200", "More than"),
        ("Eldon has become the largest port in the north after a decade of steady growth.", "largest", "in north|in the north"),
        ("Eldon Lines, the island's largest ferry operator, has cut its fares after a year of losses.", "largest", "island's"),
        ("A guard at the old fort accidentally shot a fisherman on the northern beach on Monday.", "shot", "accidentally"),
        ("A fisherman was fatally wounded near the old fort on the northern beach on Monday.", "wounded", "fatally"),
        ("Un garde du vieux fort a accidentellement blessé un pêcheur sur la plage du nord lundi.", "blessé", "accidentellement"),
        ("Ein Wächter der alten Festung hat am Montag versehentlich einen Fischer am Strand verletzt.", "verletzt", "versehentlich"),
        ("The former mayor of Port Eldon was arrested at his home on Monday morning.", "arrested", "(?i)former"),
        ("Le directeur du port a reçu des pots-de-vin pendant des années, selon un rival.", "a reçu", "selon"),
        ("Il direttore del porto ha ricevuto tangenti per molti anni, sostiene un rivale.", "ha ricevuto", "sostiene"),
        ("Der Hafenmeister hat angeblich über viele Jahre Geld von zwei Firmen angenommen.", "angenommen", "angeblich"),
        ("По словам соперника, начальник порта много лет получал взятки от двух компаний.", "получал", "По словам"),
        ("Eldon limanı ile eski belediye başkanı Ali Kaya'nın evine dün şüpheli paketler gönderildi.", "gönderildi", "paketler"),
    ],
)  # fmt: skip
def test_what_is_kept_keeps_the_words_that_make_it_true(text, claim, needed):
    claims = [each for each in clauses(text) if claim in each and each != claim]
    assert claims
    assert [each for each in claims if not regex.search(needed, each)] == []


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("The harbour master took bribes from two shipping firms for years, a former clerk claimed on Monday.", "took bribes(?!.*claimed)"),
        ("The harbour master took bribes from two shipping firms for years, according to a lawsuit.", "took bribes(?!.*according)"),
        ("The council will close the old bridge over the river in March if the repairs fail.", "close(?!.*if)"),
        ("Der Stadtrat von Eldon schließt die alte Brücke über den Fluss in diesem Jahr nicht.", "schließt(?!.*nicht)"),
        ("Le directeur du port a reçu des pots-de-vin pendant des années, selon un rival.", "reçu(?!.*selon)"),
    ],
)  # fmt: skip
def test_a_marked_cut_stops_before_a_claim_that_it_cannot_qualify(text, fault):
    cuts = [each for size in range(14, len(text)) if (each := headline(text, size)).endswith("…")]
    assert cuts
    assert [each for each in cuts if regex.search(fault, each)] == []


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Am Montag hat der Stadtrat nach einer langen Debatte den Kauf einer neuen Fähre beschlossen.", "^Hat "),
        ("The council of Port Eldon has bought an enormous ferry for the route to the island.", "an ferry"),
        ("The University of Eldon has opened a school for pilots on the northern cape.", "University has"),
        ("The person who rang the bronze bell at midnight has apologized to the town.", "erson has"),
        ("Three young sailors have been hurt in the Eldon area in the past four days, two badly from falls on deck.", ", two$"),
        ("A ferry has been seized by pirates in waters off the coast of Marrow Island, according to an Eldon government's crisis centre spokesman.", "according to$"),
        ("The International Maritime Court ruled on Friday its jurisdiction extends into the waters of Marrow Island.", "(?<!International )Maritime"),
        ("On Tuesday, the mayor announced he had asked for harbour security advisor Tom R. Reed's resignation Monday night.", "asked resignation"),
        ("A Porto Eldon, nel secondo turno della coppa, l’Olimpia ha sconfitto la squadra locale dopo una partita difficile.", "^l’"),
        ("霧ノ沢町の町長は11月11日に、古い橋の対策についての改善策について明らかにした。", "についてした"),
        ("The mayor has freed all prisoners held without a charge in the old fort.", "all prisoners$"),
        ("Il direttore del porto, Marco Velli, ha rilasciato un'intervista al giornale della città.", "^[^,]*Velli, ha"),
        ("霧ノ沢町の議会は今年、川に架かる古い橋を閉鎖しないことを決めた。", "はことを"),
        ("A student at Ada Brill High School in Greyfell Heights, California was arrested Friday on suspicion of making threats.", "student,? California"),
        ("Lundi matin, le conseil municipal, réuni en séance extraordinaire, a voté la fermeture du vieux pont.", "réuni(?!.*voté)"),
    ],
)  # fmt: skip
def test_no_cut_leaves_a_phrase_unfinished(text, fault):
    assert [each for each in clauses(text) if regex.search(fault, each)] == []


@pytest.mark.parametrize(
    ("text", "verb", "needed"),
    [
        ("The islanders have ended Ada Quill, the Mayor's mediation in the dispute over the ferry.", "ended", "Mayor's mediation"),
        ("The rebels on Monday rejected Tom Reed, the President of Marrow Island's offer of new talks on the ferry.", "rejected", "Island's offer"),
        ("Marrow Island has ended Tom Reed, the Eldon President's, mediation in the long dispute over the ferry.", "ended", "President's, mediation"),
        ("The council has cancelled the mayor of Port Eldon's visit to the northern islands after a storm.", "cancelled", "Eldon's visit"),
        ("The court has overturned Ada Quill, the former harbour master’s conviction for fraud in the ferry case.", "overturned", "master’s conviction"),
        ("The council has rejected the leaders of the dockers' offer of new talks on the ferry.", "rejected", "dockers' offer"),
        ("The harbour board of Port Eldon has announced the sudden closure of the northern ferry terminal.", "announced", "closure of"),
        ("Il consiglio comunale di Porto Eldon ha annunciato la chiusura del vecchio ponte sul fiume.", "annunciato", "chiusura del"),
        ("A guard at the old fort has shot and killed a smuggler on the northern beach, the prosecutor said.", "shot", "smuggler"),
        ("Police are investigating after a smuggler was shot and killed on the northern beach on Monday night.", "shot", "killed"),
        ("The harbour board of Port Eldon announced it had entered into an agreement with the dockers after a long strike.", "entered", "agreement"),
        ("A clerk of the harbour board has been convicted of fraud after a trial that lasted for two years.", "convicted", "of fraud"),
        ("The harbour board was revealed on Saturday to have copied the plans of a rival port without permission.", "revealed", "copied"),
        ("A report published by the harbour board provides insight into a secret plan for a second port.", "provides", "insight into"),
        ("Le budget du conseil municipal de Port Eldon reste en suspens après un long débat, a annoncé la mairie.", "reste", "en suspens"),
        ("According to a report on Monday by Eldon Watch, a shipping charity, two ferries were found to be unsafe.", "charity", "Eldon Watch"),
        ("The mayor has resigned — a shock to the party that ruled the town for thirty years.", "shock", "resigned(,| —)"),
    ],
)  # fmt: skip
def test_a_phrase_keeps_the_words_that_finish_it(text, verb, needed):
    written = [each for each in clauses(text) if verb in each and each != verb]
    assert written
    assert [each for each in written if not regex.search(needed, each)] == []


@pytest.mark.parametrize(
    ("text", "phrase", "owner"),
    [
        ("A convicted killer has chosen to die by firing squad, the first such case in Eldon in more than 10 years.", "10 years", "case"),
        ("The harbour board has cut its fees, the first such case in Eldon in more than 10 years.", "10 years", "case"),
        ("The ferry sank on Monday — the worst wreck off the cape in fifty years.", "fifty years", "wreck"),
        ("The harbour board has closed the terminal, leaving hundreds of passengers stranded for three days.", "three days", "stranded"),
    ],
)  # fmt: skip
def test_a_later_phrase_goes_with_the_words_that_it_modifies(text, phrase, owner):
    written = clauses(text)
    assert any(owner not in each for each in written)
    assert [each for each in written if phrase in each and owner not in each] == []


def test_an_owner_in_an_aside_can_go():
    assert (
        headline("Tom Reed, the mayor's younger brother, has won the Eldon medal.", 35)
        == "Tom Reed has won the Eldon medal"
    )


@pytest.mark.parametrize(
    ("opening", "is_passed_over"),
    [
        ("It is the end of an era.", True),
        ('"We never thought that we would live to see the day when this would happen to us."', True),
        ("The old ferry has left the island route.", False),
        ("It is the end for Tom Reed.", False),
        ("It took just 12 minutes.", False),
        ("What follows is not true.", False),
    ],
)
def test_a_teaser_gives_way_to_the_news(opening, is_passed_over):
    news = "The council has sold the old Marrow ferry"
    rest = "The ferry served the island route to Marrow for decades. Islanders say the council sold the old ferry too cheaply. A new ferry takes over the Marrow route in May."
    assert (headline(f"{opening} {news}. {rest}", 75) == news) == is_passed_over


def test_an_insertion_keeps_both_commas_or_neither():
    text = "Ada Brill, the keeper of the lighthouse on the northern cape, has won the medal of the town."
    written = [each for each in clauses(text) if "won" in each]
    assert {each.count(",") for each in written} == {0, 2}


def test_a_title_that_is_too_long_guides_it():
    text = "On Monday, the Port Eldon harbour board approved a new electric ferry for the Marrow Island route after a year of talks with the islanders."
    for phrase, size in (("Marrow Island route", 60), ("year of talks", 75)):
        title = f"What a {phrase} means to all who live by the sea, and to all who only come for a single day"
        assert phrase in headline(text, size, title=title)
        assert phrase not in headline(text, size)


def test_each_parsed_language_has_cues_of_known_kinds():
    folder = files("stream_app.headlines.clauses") / "cues"
    lists = {
        file.name.removesuffix(".toml"): tomllib.loads(file.read_text("utf-8")) for file in folder.iterdir()
    }
    assert lists.keys() == GROUPS.keys()
    for language, each in lists.items():
        assert {"hedges", "frames", "reports", "sources"} <= each.keys() <= set(LISTS)
        assert cue_table(language).cues.any()
