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
    """`budget` is the whole summary's, of which the `taken` sentences have a part already."""

    def __init__(self, text, chi_square, weights, budget, taken=()):
        self.text, self.weights, self.budget, self.taken = text, weights, budget, taken
        bounds = text.first_words.tolist()
        self.words = [text.terms[start:end].tolist() for start, end in pairwise(bounds)]
        self.content = [{t for t in each if not text.term_flags[t] & FUNCTION_WORD} for each in self.words]
        self.chi = chi_square / (chi_square[text.terms].mean() or 1)
        self.costs = budget.words.tolist(), budget.chars.tolist()
        self.means = budget.words.mean(), budget.chars.mean() + 1
        self.paragraphs = text.paragraphs.tolist()
        self.own = [self.own_worth(sentence) for sentence in range(len(self.words))]
        free = [s for s, original in enumerate(budget.duplicate_group) if original >= 0 and s not in taken]
        self.candidates = [s for s in free if min(self.left([*taken, s])) >= 0]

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
        words, chars = self.costs
        return (
            self.budget.max_words - sum(words[s] for s in chosen),
            self.budget.max_chars - sum(chars[s] + 1 for s in chosen),
            self.budget.max_sentences - len(chosen),
        )

    def fitness(self, added):
        w, chosen = self.weights, [*self.taken, *added]
        pairs = sum(len(self.content[a] & self.content[b]) > w.theta for a, b in combinations(chosen, 2))
        words, chars, sentences = self.left(chosen)
        shortfall = min(
            words / self.means[0],
            chars / self.means[1],
            sentences,
            len(self.candidates) - len(added),
        )
        return (
            sum(self.own[s] for s in chosen)
            + w.coverage * len({self.paragraphs[s] for s in chosen})
            - w.overlap * pairs
            - shortfall**2
        )

    def best_fitness(self):
        def sets(added, rest):
            if added or self.taken:
                yield added
            for place, sentence in enumerate(rest):
                if min(self.left([*self.taken, *added, sentence])) >= 0:
                    yield from sets([*added, sentence], rest[place + 1 :])

        return max(self.fitness(added) for added in sets([], self.candidates))
