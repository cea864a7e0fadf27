"""Why a sentence needs others, or may not be chosen. Each reason is a bit."""

FOR_PRONOUN = 1 << 0
FOR_CONNECTIVE = 1 << 1
FOR_SUBJECT = 1 << 2
FOR_NAME = 1 << 3
FOR_QUOTATION = 1 << 4
FOR_SPEAKER = 1 << 5
FOR_COLON = 1 << 6

FRAGMENT = 1 << 7
IS_QUESTION = 1 << 8
IS_TITLE = 1 << 9
NO_CONTEXT = 1 << 10
WEAK = FRAGMENT | IS_QUESTION | IS_TITLE | NO_CONTEXT  # chosen only with a sentence that needs it

IS_FURNITURE = 1 << 11
NO_SPEAKER = 1 << 12
BROKEN_QUOTATION = 1 << 13
UNUSABLE = IS_FURNITURE | NO_SPEAKER | BROKEN_QUOTATION

NEEDS_TOO_MUCH = 1 << 14
NEEDS_UNUSABLE = 1 << 15
