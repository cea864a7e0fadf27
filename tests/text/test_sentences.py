"""All sample texts are fiction, written by a model. A ¦ marks where a sentence ends."""

import pytest

from stream_app.errors import DocumentError
from stream_app.text.analyzer import analyze


def sentences(source, title=None):
    text = analyze(source, title)
    return [source[start:end] for start, end in zip(text.sentence_starts, text.sentence_ends, strict=True)]


MARKED = {
    "stops": "The ferry left.¦ Was it late?¦ Not at all!¦ It came back.",
    "titles": "Dr. Vell met Gov. Orr and Mrs. Pike at the dock.¦ They talked.",
    "initials": "The book by J. R. Tamm and Ada K. Lorne is out.¦ It sold well.",
    "acronyms": "The U.S. Navy sent a ship to the U.K.¦ It arrived at 6 p.m. on Monday.",
    "companies": "Shares of Norvale Inc. Class A rose.¦ It bought Tern Ltd.¦ The deal is done.",
    "before-numbers": "The order is No. 5 on the list.¦ She said no.¦ Ten others agreed.",
    "decimals": "Output rose 3.5% to 1,200.75 tonnes.¦ 40 mills took part.",
    "units": "The road is 12 km.¦ Crews will pave it.",
    "addresses": "Write to Ann.Lee@example.org or see example.org/News.Today for more.¦ It is free.",
    "file-names": "The tool runs on .NET and ASP.Net and reads notes.txt at the start.¦ It is old.",
    "missing-space": 'The dam held.¦Crews went home.¦"We were lucky," one said.',
    "run-in-heading": "Le pont a rouvert mardi.¦UNE LONGUE ATTENTE pour les riverains.",
    "capitals": "THE ROAD IS SHUT.¦ MR. ORR SAID IT WILL OPEN SOON.¦ AVOID THE AREA.",
    "no-capitals": "we got there late.¦ nobody was around.¦ so we left.",
    "ellipsis": "She waited... and waited...¦ Then the bell rang.",
    "quotes": '"Is it over?" she asked.¦ "It is."¦ He left.',
    "aside": "The hall (built in 1910. Rebuilt later) is shut.¦ (It may reopen.)¦ Nobody knows.",
    "footnotes": "The mill closed.[1][2]¦ It never reopened.",
    "stray-tag": 'The pool is open.¦ <video poster="still Entry is free.',
    "emoji": "We won! 👨‍👩‍👧¦ The cup is ours.",
    "inline-list": "1. Shut the valve.¦ 2. Call the office.¦ 3) Wait.",
    "french": "« Le port est fermé. »¦ M. Aubry l'a dit hier.¦ Pourquoi ?¦ Nul ne le sait.",
    "german": "„Das ist gut.“¦ Am 3. Mai kommen z. B. Gäste bzw. Freunde.¦ Er wurde 40.¦ Das freut ihn.",
    "swedish": "»Vi är klara.»¦ Det sade bl.a. Berg till oss.",
    "spanish": "Llegó la Sra. Ruiz.¦ ¿Qué dijo?¦ ¡Nada!",
    "polish": "Na ul. Długiej jest m.in. Teatr Nowy, który ma ok. 300 miejsc.¦ To nie jest dużo.",
    "dutch": "Het plan van dhr. Smit is o.a. Utrecht niet bevallen.¦ Hij is boos.",
    "italian": "Il dott. Neri ha parlato con la sig. Bassi.¦ Non ha detto altro.",
    "hungarian": "A híd 2031. május 3. után nyílik meg, és nem lesz drága.¦ Ez a terv.",
    "russian": "«Кто там?» — спросил А. С. Орлов.¦ Дом на ул. Мира построен в 1950 г.¦ Жильцы довольны.",
    "greek": "Πού είναι το πλοίο;¦ Ο κ. Δήμου δεν ξέρει.",
    "armenian": "Նավը եկավ ժամը 10:30-ին:¦ Նա ասաց. Արամը տանն է։¦ Վերջ։",
    "georgian": "გემი მოვიდა.¦ ხალხი წავიდა.",
    "hebrew": 'דו"ח חדש פורסם היום.¦ ד"ר לוי אמר: "זה טוב".¦ כולם הסכימו.',
    "arabic": "وصل د. سامي، ثم غادر.¦ هل يعود؟¦ ربما.",
    "urdu": "کشتی آ گئی۔¦ لوگ خوش ہیں۔",
    "hindi": "नाव आ गई।¦ डॉ. वर्मा वहाँ थे |¦ सब खुश हैं।",
    "bengali": "নৌকা এসেছে।¦ সবাই খুশি।",
    "amharic": "መርከቡ፡መጣ፡፡¦ ሰዎች ሄዱ።",
    "chinese": "船到了。¦他说：“很好。我们走吧。”¦大家都走了！",
    "chinese-speaker": "“船修好了。”一位工人笑着说。¦“太好了。”¦大家都走了。",
    "japanese": "「もう遅い。帰ろう。」と彼は言った。¦値は３．５だった。",
    "korean": '그는 "배가 왔다."라고 말했다.¦ 모두 떠났다.',
    "burmese": "လှေရောက်လာသည်၊ လူများပျော်သည်။¦ မိုးရွာသည်။",
    "khmer": "ទូកបានមកដល់។¦ មនុស្សសប្បាយចិត្ត។",
    "tibetan": "གྲུ་སླེབས་སོང་།¦ མི་རྣམས་དགའ་སོང་།",
    "thai": "เรือข้ามฟากลำใหม่เริ่มให้บริการเมื่อเช้าวันจันทร์ที่ผ่านมา¦ ชาวบ้านหลายร้อยคนมารอขึ้นเรือ และถ่ายรูป",
    "heading": "Harbour news¦\nThe ferry left on time.¦\n\nWeather¦\n\nRain is due.",
    "bullets": "Bring these:¦\n- a torch¦\n- dry socks¦\n• water¦\n1. a map",
    "rule": "The ferry left.¦\n\n* * *¦\n\nIt came back.",
    "wrapped": "The council voted on Monday to repair the\nold pier, which was shut last year by Mayor\n"
    "Orr after a storm.¦ Work will start in the\nspring.",
    "wrapped-hebrew": "המועצה החליטה ביום שני לתקן את\nהמזח הישן שנסגר בשנה שעברה אחרי\nהסערה.¦ זה הכול.",
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("marked", MARKED.values(), ids=MARKED)
def test_sentences_end_at_the_marks(marked, newline):
    marked = marked.replace("\n", newline)
    assert sentences(marked.replace("¦", "")) == [piece.strip() for piece in marked.split("¦")]


def test_wrapped_lines_share_a_paragraph():
    source = MARKED["wrapped"].replace("¦", "") + "\n\nIt will be cheap.\nNobody objected."
    assert analyze(source).paragraphs.tolist() == [0, 0, 1, 2]


@pytest.mark.parametrize(
    "phrase", ["and then we walked to the well-known pier ", "我们今天去了码头看新来的船"]
)
def test_text_without_punctuation_falls_into_pieces(phrase):
    source = phrase * 40
    text = analyze(source)
    assert 10 <= text.budget_words.min() <= text.budget_words.max() <= 32
    assert set(text.sentence_ends) <= set(text.word_ends)
    assert all(source[end] != "-" for end in text.sentence_ends[:-1])


def test_a_long_sentence_with_commas_stays_whole():
    assert len(sentences("They brought " + "ropes and old sails, " * 30 + "and left.")) == 1


def test_invisible_marks_stay_outside_sentences():
    assert sentences("\ufeffIt rained.\u200f \u200eWe left.") == ["It rained.", "We left."]


@pytest.mark.parametrize("source", ["🎉🎉", " ?! ", "\u200b", "\ud800", "\x00"])
def test_text_without_letters_is_one_sentence(source):
    assert sentences(source) == [source.strip()]
    assert analyze(source).script == "Zyyy"


@pytest.mark.parametrize("source", ["", " \n\u3000"])
def test_blank_text_is_refused(source):
    with pytest.raises(DocumentError, match="empty"):
        analyze(source)
