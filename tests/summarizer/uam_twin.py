"""Formula 1 of the UAM paper in plain Python, and the best set by trying them all."""

from itertools import combinations, pairwise

from stream_app.text.analysis import (
    BOILERPLATE,
    ENDS_WITH_STOP,
    FUNCTION_WORD,
    HEADING,
    QUESTION,
    REPEATS_TITLE,
)


def reciprocal(value):
    return 1 / (value if abs(value) >= 1 / 16 else -1 / 16 if value < 0 else 1 / 16)


class Twin:
    """`room` is the whole summary's, and a set includes the sentences that were taken beforehand."""

    def __init__(self, text, chi_square, weights, room):
        self.text, self.weights, self.room = text, weights, room
        bounds = text.first_words.tolist()
        self.words = [text.terms[start:end].tolist() for start, end in pairwise(bounds)]
        self.content = [{t for t in each if not text.term_flags[t] & FUNCTION_WORD} for each in self.words]
        self.chi = chi_square / (chi_square[text.terms].mean() or 1)
        self.own = [self.own_worth(sentence) for sentence in range(len(self.words))]

    def own_worth(self, sentence):
        w, flags, paragraphs = self.weights, self.text.sentence_flags, self.text.paragraphs
        before = [paragraphs[s] for s in range(sentence) if not flags[s] & (BOILERPLATE | REPEATS_TITLE)]
        own, words = paragraphs[sentence], self.words[sentence]
        stopped = flags[sentence] & ENDS_WITH_STOP or not any(flags & ENDS_WITH_STOP)
        return (
            w.length * len(words)
            + w.sentence_position * reciprocal(w.alpha + before.count(own))
            + w.paragraph_position * reciprocal(w.beta + len(set(before) - {own}))
            + w.complete * bool(stopped and len(words) >= 4 and not flags[sentence] & (HEADING | BOILERPLATE))
            - w.question * bool(flags[sentence] & QUESTION)
            + w.topic * sum(self.chi[term] for term in words)
        )

    def left(self, chosen):
        words, chars = self.room.words.tolist(), self.room.chars.tolist()
        return (
            self.room.max_words - sum(words[s] for s in chosen),
            self.room.max_chars - sum(chars[s] + 1 for s in chosen),
            self.room.max_sentences - len(chosen),
        )

    def candidates(self, taken):
        free = [s for s, original in enumerate(self.room.originals) if original >= 0 and s not in taken]
        return [s for s in free if min(self.left([*taken, s])) >= 0]

    def fitness(self, added, taken=()):
        w, chosen = self.weights, [*taken, *added]
        pairs = sum(len(self.content[a] & self.content[b]) > w.theta for a, b in combinations(chosen, 2))
        words, chars, sentences = self.left(chosen)
        shortfall = min(
            words / self.room.words.mean(),
            chars / (self.room.chars.mean() + 1),
            sentences,
            len(self.candidates(taken)) - len(added),
        )
        return (
            sum(self.own[s] for s in chosen)
            + w.coverage * len({self.text.paragraphs[s] for s in chosen})
            - w.overlap * pairs
            - shortfall**2
        )

    def best_fitness(self, taken=()):
        def sets(added, rest):
            if added or taken:
                yield added
            for place, sentence in enumerate(rest):
                if min(self.left([*taken, *added, sentence])) >= 0:
                    yield from sets([*added, sentence], rest[place + 1 :])

        return max(self.fitness(added, taken) for added in sets([], self.candidates(taken)))
