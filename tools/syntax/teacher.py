"""Labels plain text with trees, for the small parser to learn from: teacher.py DATA OUT

The teacher is a parser on the frozen lower layers of XLM-RoBERTa (Conneau and others, 2020; MIT licence).
It learns from the gold trees, and carries over to languages that have none.
"""

import pickle
import random
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from tools.syntax.biaffine import Biaffine, accuracy, batches, fit, tree_loss
from tools.syntax.corpus import Sentence, gold_sentences, plain_sentences
from tools.syntax.japanese import label_japanese

_ENCODER = "FacebookAI/xlm-roberta-base"
_LAYERS, _HEADS, _WIDTH = 7, 12, 768
_GOLD_WORDS = 20_000  # of one language
_EPOCHS = 6
_AT_ONCE = 4000  # sentences
_JAPANESE_WORDS = 150_000
_QUOTAS = {
    "en": 220_000, "fr": 110_000, "it": 110_000, "de": 90_000, "es": 45_000, "nl": 45_000,
    "uk": 50_000, "ar": 45_000, "nb": 35_000, "el": 45_000,
    **dict.fromkeys(("ru", "zh", "ko", "fi", "sv", "pt", "ro", "hi", "vi", "no"), 10_000),
}  # fmt: skip


class Encoder:
    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_file(hf_hub_download(_ENCODER, "tokenizer.json"))
        with safe_open(hf_hub_download(_ENCODER, "model.safetensors"), "pt") as file:
            self._weights = {name: file.get_tensor(name).bfloat16() for name in file.keys()}  # noqa: SIM118

    @torch.no_grad()
    def encode(self, sentences: Sequence[Sentence]) -> list[Tensor]:
        """For each sentence, the mean state of each word's subwords."""
        pieces = [self._tokenizer.encode(sentence.source) for sentence in sentences]
        found = {}
        for batch in batches([len(each.ids) for each in pieces], 1000, random.Random(0)):
            for number, states in zip(
                batch, self._run(torch.tensor([pieces[i].ids for i in batch])), strict=True
            ):
                offsets, spans = torch.tensor(pieces[number].offsets), torch.tensor(sentences[number].spans)
                overlap = ((offsets[:, 0] < spans[:, 1:]) & (spans[:, :1] < offsets[:, 1])).float()
                found[number] = (overlap @ states.float() / overlap.sum(1, True).clamp(min=1)).bfloat16()
        return [found[number] for number in range(len(sentences))]

    def _run(self, ids: Tensor) -> Tensor:
        def pair(name: str) -> tuple[Tensor, Tensor]:
            return self._weights[f"roberta.{name}.weight"], self._weights[f"roberta.{name}.bias"]

        def linear(states: Tensor, name: str) -> Tensor:
            return functional.linear(states, *pair(name))

        def normal(states: Tensor, name: str) -> Tensor:
            return functional.layer_norm(states, (_WIDTH,), *pair(f"{name}.LayerNorm"))

        words, places, kinds = (
            self._weights[f"roberta.embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        states = normal(words[ids] + places[2 : 2 + ids.shape[1]] + kinds[0], "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(_LAYERS)):
            parts = (linear(states, f"{layer}.attention.self.{name}") for name in ("query", "key", "value"))
            heads = (part.unflatten(2, (_HEADS, -1)).transpose(1, 2).float() for part in parts)
            mixed = functional.scaled_dot_product_attention(*heads).bfloat16().transpose(1, 2).flatten(2)
            states = normal(
                states + linear(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output"
            )
            inner = functional.gelu(linear(states, f"{layer}.intermediate.dense"))
            states = normal(states + linear(inner, f"{layer}.output.dense"), f"{layer}.output")
        return states


class Teacher(nn.Module):
    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        self._mean, self._spread = sample.float().mean(0), sample.float().std(0)
        self.narrow = nn.Linear(_WIDTH, 256)
        self.context = nn.LSTM(256, 128, batch_first=True, bidirectional=True)
        self.parser = Biaffine(256, 96)

    def forward(self, states: Tensor, heads: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        with torch.autocast("cpu"):
            narrow = self.narrow((states - self._mean) / self._spread).float()
        narrow = functional.dropout(narrow, 0.2, heads is not None)
        return self.parser(self.context(narrow)[0] + functional.gelu(narrow) / 2, heads)

    @torch.no_grad()
    def label(self, states: Sequence[Tensor]) -> list[Tensor]:
        found = {}
        for batch in batches([len(each) for each in states], 2000, random.Random(0)):
            scores = self(torch.stack([states[i] for i in batch]))
            found.update(zip(batch, torch.stack([each.argmax(-1) for each in scores], -1), strict=True))
        return [found[number] for number in range(len(states))]


def train(encoder: Encoder, data: Path) -> Teacher:
    shuffle, words, gold = random.Random(0), Counter[str](), []
    for sentence in sorted(
        gold_sentences(data), key=lambda sentence: -shuffle.random() * min(20, len(sentence.spans))
    ):
        if words[sentence.language] < _GOLD_WORDS * (3 if sentence.language == "en" else 1):
            words[sentence.language] += len(sentence.spans)
            gold.append(sentence)
    held = list(gold_sentences(data, held_out=True))[::3]
    states, held_states = encoder.encode(gold), encoder.encode(held)
    teacher = Teacher(torch.cat(states[::20]))

    def loss(batch: list[int]) -> Tensor:
        trees = torch.stack([torch.from_numpy(gold[i].tree) for i in batch])
        return tree_loss(teacher(torch.stack([states[i] for i in batch]), trees[..., 1]), trees)

    def report() -> str:
        wanted = [torch.from_numpy(each.tree) for each in held]
        return accuracy([each.language for each in held], teacher.label(held_states), wanted)

    epochs = [batches([len(each) for each in states], 600, shuffle) for _ in range(_EPOCHS)]
    fit(
        [torch.optim.AdamW(teacher.parameters(), 2e-3, (0.9, 0.98), weight_decay=0.1, fused=True)],
        epochs,
        loss,
        report,
    )
    return teacher


def main(data: Path, out: Path) -> None:
    torch.manual_seed(0)
    encoder = Encoder()
    teacher = train(encoder, data)
    plain = list(plain_sentences(data, _QUOTAS))
    for start in range(0, len(plain), _AT_ONCE):
        part = plain[start : start + _AT_ONCE]
        for sentence, tree in zip(part, teacher.label(encoder.encode(part)), strict=True):
            sentence.tree = tree.numpy()
        print(f"labelled {start + len(part)} of {len(plain)} sentences", flush=True)
    plain += label_japanese(list(plain_sentences(data, {"ja": _JAPANESE_WORDS})))
    out.write_bytes(pickle.dumps(plain))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
