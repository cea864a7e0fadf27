"""The one matcher, for queries, plain terms and watchlist entries.

A text is cut into `tokens`. Each token has `readings`, which are the words of a phrase that it could
stand for. The `index` is a trie of the phrases' words, and `scan` follows every partial match through it.
"""
