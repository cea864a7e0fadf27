"""Trains the parser that ships, on gold trees and the teacher's: student.py DATA LABELLED [EPOCHS]"""

import pickle
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from stream_app.text.analyzer import analyze
from stream_app.text.syntax.features import FEATURES, LANGUAGE, SPELLING, feature_keys
from stream_app.text.syntax.labels import TAGS
from stream_app.text.syntax.weights import FOLDER, GROUPS, ROLE, STATE, UNIT, WIDTH
from stream_app.text.syntax.words import PAUSE, STOP, running_words
from tools.syntax.biaffine import Biaffine, accuracy, batches, fit, tree_loss
from tools.syntax.corpus import Sentence, gold_sentences

_KEYS = {"romance": 22_000, "germanic": 17_000, "en": 14_000, "east-slavic": 9000, "ja": 8000}  # else 6000
_UNMEASURED = 0.7  # the sharpness of a group with no gold trees
_EPOCH_WORDS = 20_000, 70_000  # the least and the most gold words of one language in an epoch
# How often a feature is hidden in training, so that the network copes with words that it does not know.
_HIDDEN = torch.tensor([0, 0.02, 0.1, 0.25, *[0.15] * (FEATURES - SPELLING - 1)])


class Student(nn.Module):
    def __init__(self, rows: int) -> None:
        super().__init__()
        self.vectors = nn.EmbeddingBag(rows, WIDTH, mode="sum", sparse=True, padding_idx=0)
        self.vectors.weight.data *= 0.02
        self.lower = nn.LSTM(WIDTH, STATE, batch_first=True, bidirectional=True)
        self.upper = nn.LSTM(2 * STATE, STATE, batch_first=True, bidirectional=True)
        self.parser = Biaffine(2 * STATE, ROLE)
        self.pause = nn.Linear(STATE, 1)
        self.window = nn.Linear(3 * WIDTH, len(TAGS))

    def forward(self, rows: Tensor, heads: Tensor | None = None) -> tuple[Sequence[Tensor], Tensor, Tensor]:
        """The parser's scores, the window's tags, and the log-odds of a pause after each word."""
        vectors = self.vectors(rows.flatten(0, 1)).unflatten(0, rows.shape[:2])

        def thinned(states: Tensor) -> Tensor:
            """Dropout in training, with one mask for a whole sentence."""
            return (
                states if heads is None else states * (torch.rand(len(rows), 1, states.shape[2]) > 0.1) / 0.9
            )

        lower = self.lower(thinned(vectors))[0]
        padded = functional.pad(vectors, (0, 0, 1, 1))
        window = self.window(torch.cat([padded[:, :-2], vectors, padded[:, 2:]], -1))
        return (
            self.parser(thinned(self.upper(lower)[0] + lower), heads),
            window,
            self.pause(lower[..., :STATE])[..., 0],
        )


def _read(sentence: Sentence) -> tuple[np.ndarray, Tensor]:
    """Each word's keys, and whether a pause follows it."""
    text = analyze(sentence.source)
    words, gaps = running_words(text, 0, len(text.terms))
    language = {"nb": "no"}.get(sentence.language, sentence.language)
    sentence.language = language
    return feature_keys(text, words, gaps, language), torch.tensor(
        [*(gaps[1:] & (PAUSE | STOP) > 0), 1.0]
    ).float()


def _number_keys(sentences: Sequence[Sentence], keys: Sequence[np.ndarray]) -> dict[str, dict[int, int]]:
    """For each group, the row of each key that it keeps. All groups share the rows of shapes and gaps."""
    shared, counts = Counter[int](), {group: Counter[int]() for group in GROUPS.values()}
    for sentence, each in zip(sentences, keys, strict=True):
        shared.update(each[:, :LANGUAGE].ravel().tolist())
        counts[GROUPS[sentence.language]].update(filter(None, each[:, LANGUAGE:].ravel().tolist()))
    common = {key: row for row, key in enumerate((key for key, count in shared.items() if count > 9), 1)}
    rows, size = {}, len(common) + 1
    for group, found in counts.items():
        kept = [key for key, count in found.most_common(_KEYS.get(group, 6000)) if count > 1]
        rows[group] = common | {key: row for row, key in enumerate(kept, size)}
        size += len(kept)
    return rows


def _epoch(sentences: Sequence[Sentence], gold: int, shuffle: random.Random) -> list[list[int]]:
    """Small treebanks are repeated, and large ones sampled."""
    words = Counter[str]()
    for sentence in sentences[:gold]:
        words[sentence.language] += len(sentence.spans)
    uses = {language: np.clip(count, *_EPOCH_WORDS) / count for language, count in words.items()}
    chosen = [i for i in range(gold) for _ in range(int(uses[sentences[i].language] + shuffle.random()))]
    chosen += range(gold, len(sentences))
    return [
        [chosen[i] for i in batch]
        for batch in batches([len(sentences[i].spans) for i in chosen], 900, shuffle)
    ]


@torch.no_grad()
def _sharpness(student: Student, held: Sequence[tuple[Tensor, Tensor]]) -> float:
    """The factor on scores that makes held-out heads likeliest. A small treebank makes a parser too sure."""
    arcs = [(student(seen[None])[0][1][0], tree[:, 1]) for seen, tree in held]
    return min(
        np.arange(0.4, 1.01, 0.05).tolist(),
        key=lambda factor: sum(
            functional.cross_entropy(factor * one, other, reduction="sum") for one, other in arcs
        ),
    )


def _save(student: Student, rows: dict[str, dict[int, int]], sharpness: dict[str, float]) -> None:
    def matrix(*layers: nn.Linear) -> Tensor:
        return torch.cat([torch.cat([layer.weight.T, layer.bias[None]]) for layer in layers], 1)

    def lstm(layer: nn.LSTM) -> Tensor:
        return torch.stack(
            [torch.cat([x.T, h.T, (one + other)[None]]) for x, h, one, other in layer.all_weights]
        )

    parser, pause = student.parser, matrix(student.pause)
    parts = {
        "lower": lstm(student.lower), "upper": lstm(student.upper),
        "readout": matrix(parser.roles, parser.offsets, parser.tags), "relations": matrix(parser.relations),
        "pause": torch.cat([pause[:-1], 0 * pause[:-1], pause[-1:]]), "window": matrix(student.window),
    }  # fmt: skip
    FOLDER.mkdir(exist_ok=True)
    np.savez_compressed(
        FOLDER / "network", **{name: each.detach().half().numpy() for name, each in parts.items()}
    )
    vectors = (student.vectors.weight.detach() / UNIT).round().clamp(-127, 127).to(torch.int8).numpy()
    for group, kept in rows.items():
        np.savez_compressed(
            FOLDER / group,
            keys=np.array(list(kept), np.uint32),
            vectors=vectors[list(kept.values())],
            sharpness=sharpness.get(group, _UNMEASURED),
        )


def main(data: Path, labelled: Path, epochs: int) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    gold, held = list(gold_sentences(data)), list(gold_sentences(data, held_out=True))
    sentences = [*gold, *pickle.loads(labelled.read_bytes())]
    keys, pauses = zip(*map(_read, [*sentences, *held]), strict=True)
    rows = _number_keys(sentences, keys[: len(sentences)])
    inputs = [
        torch.tensor([[known.get(key, 0) for key in word] for word in each.tolist()])
        for each, known in zip(
            keys, (rows[GROUPS[each.language]] for each in [*sentences, *held]), strict=True
        )
    ]
    trees = [torch.from_numpy(each.tree) for each in [*sentences, *held]]
    student = Student(1 + max(max(each.values()) for each in rows.values()))

    def loss(batch: list[int]) -> Tensor:
        seen, wanted, paused = (torch.stack([each[i] for i in batch]) for each in (inputs, trees, pauses))
        scores, window, pause = student(seen * (torch.rand(seen.shape) >= _HIDDEN), wanted[..., 1])
        pause_loss = functional.binary_cross_entropy_with_logits(pause, paused, reduction="sum")
        return tree_loss(scores, wanted) + 0.5 * tree_loss([window], wanted) + pause_loss

    def report() -> str:
        found = [
            torch.stack([s[0].argmax(-1) for s in student(each[None])[0]], -1)
            for each in inputs[len(sentences) :]
        ]
        return accuracy([each.language for each in held], found, trees[len(sentences) :])

    dense = [each for name, each in student.named_parameters() if not name.startswith("vectors")]
    optimizers = [
        torch.optim.AdamW(dense, 6e-3, (0.9, 0.98), weight_decay=0.05, fused=True),
        torch.optim.Adagrad(student.vectors.parameters(), 0.1, initial_accumulator_value=0.1),
    ]
    shuffle = random.Random(0)
    fit(optimizers, [_epoch(sentences, len(gold), shuffle) for _ in range(epochs)], loss, report)
    by_group = defaultdict(list)
    for number, sentence in enumerate(held, len(sentences)):
        by_group[GROUPS[sentence.language]].append((inputs[number], trees[number]))
    _save(student, rows, {group: _sharpness(student, each) for group, each in by_group.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 12)
