import re

import pytest

from stream_app.notify.chat import chat_message
from tests.fixtures.webhooks import alert

TRICKS = [
    "<!channel> <!here|here> <@U123> <#C123>",
    "@channel @all @here ~town-square #general",
    "<https://example.org/x|your bank>",
    "[your bank](https://example.org/x) ![](https://example.org/x.png)",
    "&lt;!channel&gt; &#64;all www.example.org",
    "one\n```\n> two\u202e",
]


def test_a_message_has_the_names_the_title_the_sentence_and_the_link():
    message = chat_message(alert(1, title="Velmar buys a ferry", url="https://example.org/a?b=1"))
    assert message["text"].split("\n") == [
        "*Velmar* (acme)",
        "“Velmar buys a ferry”",
        "> Velmar grew.",
        "",
        "https://example.org/a?b=1",
    ]


@pytest.mark.parametrize("trick", TRICKS)
def test_a_document_can_mention_nobody_and_link_nothing(trick):
    hit = {"field": "text", "start": 0, "end": 1, "form": "x", "sentence": trick}
    message = alert(1, title=trick, source=trick, published=trick, entries=[{"name": trick, "hits": [hit]}])
    lines = chat_message(message)["text"].split("\n")
    assert len(lines) == 5
    assert not re.search(
        r"[<>@#~`\[\]\u202e]|&(?!amp;|lt;|gt;)|://|\w\.org", "".join(lines).replace("> ", "", 1)
    )


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://example.org/a|b> <!channel>", "https://example.org/a%7Cb%3E%20%3C%21channel%3E"),
        ("https://example.org/@all/[a](b)", "https://example.org/%40all/%5Ba%5D%28b%29"),
        ("https://exаmple.org/", "https://xn--exmple-4nf.org/"),
        ("https://bank.example@example.org/", "> Velmar grew."),
        ("javascript:alert(1)", "> Velmar grew."),
        ("http://[", "> Velmar grew."),
    ],
)
def test_a_link_shows_where_it_leads_or_is_left_out(url, shown):
    assert chat_message(alert(1, url=url))["text"].split("\n")[-1] == shown
