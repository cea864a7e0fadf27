"""Words that mark a sentence as a forecast, which a later report overtakes. The lists are model-written.

Most languages mark the future on the verb itself, so these find only some of their forecasts.
"""

FORECAST_WORDS = {
    "ar": "سوف سيكون ستكون يتوقع المتوقع تتوقع",
    "cs": "bude budou očekává",
    "da": "ventes forventes",
    "de": "erwartet voraussichtlich soll sollen",
    "el": "θα αναμένεται",
    "en": "will expected forecast forecasts predicted braces bracing",
    "es": "será serán prevé previsto prevista llegará podría",
    "fa": "خواهد خواهند",
    "fr": "sera seront attendu attendue attendus devrait devraient prévu prévue",
    "he": "צפוי צפויה צפויים צפויות יהיה תהיה",
    "hi": "होगा होगी होंगे संभावना आशंका",
    "id": "akan diperkirakan",
    "it": "sarà saranno previsto prevista atteso attesa dovrebbe",
    "ja": "見込み 予想 予定",
    "ko": "예정이다 전망이다 예상된다",
    "ms": "akan dijangka",
    "nl": "zal zullen verwacht",
    "no": "ventes forventes",
    "pl": "będzie będą prognozy",
    "pt": "será serão previsto prevista deverá",
    "ru": "будет будут ожидается ожидаются прогнозу прогнозам",
    "sv": "väntas förväntas",
    "tr": "bekleniyor olacak",
    "uk": "буде будуть очікується прогнозом",
    "vi": "sẽ",
    "zh": "预计 預計 将于 將於 将会 將會",
}
