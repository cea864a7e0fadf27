"""What the teacher and the student share: a parser after Dozat and Manning (2017), and its training loop."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, relu

from stream_app.text.syntax.labels import RELATIONS, TAGS
from stream_app.text.syntax.weights import REACH


class Biaffine(nn.Module):
    """Scores tags, heads and relations from a state for each word. The root is its own head."""

    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.roles = nn.Linear(width, 4 * inner)  # as a dependent and as a head, for arcs and for relations
        self.tags = nn.Linear(width, len(TAGS))
        self.offsets = nn.Linear(width, 2 * REACH + 1)
        self.relations = nn.Linear(inner, len(RELATIONS))

    def forward(self, states: Tensor, heads: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
        """Relations are scored for `heads`, or for the likeliest ones."""
        seeks, offers, below, above = self.roles(states).chunk(4, -1)
        places = torch.arange(states.shape[1])
        offsets = (places - places[:, None]).clamp(-REACH, REACH) + REACH
        arcs = (seeks @ offers.mT / 4) * (offsets != REACH)
        arcs = arcs + self.offsets(states).gather(2, offsets.expand(len(states), -1, -1))
        heads = arcs.argmax(-1) if heads is None else heads
        pairs = relu(below + above.gather(1, heads[..., None].expand_as(above)))
        return self.tags(states), arcs, self.relations(pairs)


def tree_loss(scores: Sequence[Tensor], trees: Tensor) -> Tensor:
    losses = (
        cross_entropy(each.flatten(0, 1), trees[..., i].flatten(), reduction="sum")
        for i, each in enumerate(scores)
    )
    return sum(losses, torch.zeros(()))


def batches(lengths: Sequence[int], words: int, shuffle: random.Random) -> list[list[int]]:
    """Sentences of one length go together, so that nothing needs padding."""
    by_length = defaultdict(list)
    for number, length in enumerate(lengths):
        by_length[length].append(number)
    found = []
    for length, numbers in by_length.items():
        shuffle.shuffle(numbers)
        parts = -(-len(numbers) * length // words)
        found += [numbers[part::parts] for part in range(parts)]
    shuffle.shuffle(found)
    return found


def fit(
    optimizers: Sequence[torch.optim.Optimizer],
    epochs: Sequence[list[list[int]]],
    loss: Callable[[list[int]], Tensor],
    report: Callable[[], str],
) -> None:
    """The learning rate rises briefly, holds, and falls to zero over the second half."""
    steps = sum(map(len, epochs))
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda step: min((step + 1) / 100, 1, 2 - 2 * step / steps))
        for each in optimizers
    ]
    for number, epoch in enumerate(epochs, 1):
        for batch in epoch:
            loss(batch).backward()
            for optimizer, schedule in zip(optimizers, schedules, strict=True):
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()
        with torch.no_grad():
            print(f"epoch {number}, {time.process_time():.0f} s: {report()}", flush=True)


def accuracy(languages: Sequence[str], found: Sequence[Tensor], wanted: Sequence[Tensor]) -> str:
    """The percentages of right tags, heads and relations, and of right heads in each language."""
    hits = defaultdict(list)
    for language, one, other in zip(languages, found, wanted, strict=True):
        hits[language].append(one == other)
    shares = {language: 100 * torch.cat(each).float().mean(0) for language, each in sorted(hits.items())}
    tags, heads, relations = torch.stack(list(shares.values())).mean(0)
    each = " ".join(f"{language} {share[1]:.0f}" for language, share in shares.items())
    return f"tags {tags:.1f}, heads {heads:.1f}, relations {relations:.1f}; {each}"
