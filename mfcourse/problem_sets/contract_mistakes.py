"""The contract's class in parts, from which problem set 8 builds its wrong classes.

Each part is right by default, and makes a classic mistake on request, through its keywords.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self, TypeAlias

import numpy as np

from mfcore.arrays import Matrix
from mfcourse.checking.question import Mistake

Triples: TypeAlias = list[tuple[int, int, float]]


def draw_start(
    seed: int,
    sizes: tuple[int, int],
    k: int,
    *,
    order: int = 1,
    generator: Callable[[int], Any] = np.random.RandomState,
    sd: float = 0.1,
    earlier_fits: int = 0,
) -> list[Matrix]:
    draw = generator(seed).normal
    draw(size=earlier_fits * sum(sizes) * k)
    return [draw(0, sd, (n, k)) for n in sizes[::order]][::order]


def clipped_score(model: Any, user_id: Any, item_id: Any, low: float = 1, high: float = 5) -> Any:
    match = np.sum(model.P[user_id] * model.Q[item_id], axis=-1)
    return np.clip(model.mu + model.b_u[user_id] + model.b_i[item_id] + match, low, high)


raw_score = partial(clipped_score, low=-np.inf, high=np.inf)


def run_updates(
    model: Any,
    ratings: Triples,
    lr: float,
    reg: float,
    *,
    score: Callable[..., Any] = raw_score,
    sign: int = 1,
    new_p: bool = False,
    shrink_biases: bool = True,
) -> None:
    for u, i, r in ratings:
        e, p_old = sign * (r - score(model, u, i)), model.P[u].copy()
        model.b_u[u] += lr * (e - shrink_biases * reg * model.b_u[u])
        model.b_i[i] += lr * (e - shrink_biases * reg * model.b_i[i])
        model.P[u] += lr * (e * model.Q[i] - reg * model.P[u])
        model.Q[i] += lr * (e * (model.P[u] if new_p else p_old) - reg * model.Q[i])


def choose_candidates(given: list[int] | None, rated: set[int], n_items: int) -> Any:
    return set(range(n_items)) - rated if given is None else dict.fromkeys(given)


def keyed_candidates(given: list[int] | None, rated: set[int], n_items: int) -> Any:
    """As if who rated what were a dict, with keys only for the users in the ratings."""
    if given is None and not rated:
        raise KeyError
    return choose_candidates(given, rated, n_items)


@dataclass
class _Mistaken:
    """The contract's class, from parts: a named mistake replaces one of them."""

    n_factors: int = 4
    lr: float = 0.05
    reg: float = 0.02
    epochs: int = 50
    random_state: int = 42
    start: Callable[..., list[Matrix]] = draw_start
    returns_self: bool = True
    train: Callable[..., None] = run_updates
    score: Callable[..., Any] = clipped_score
    candidates: Callable[..., Any] = choose_candidates
    key: Callable[..., Any] = lambda model, u, i: (-clipped_score(model, u, i), i)
    decimals: int = 4

    def fit(self, ratings: Triples, n_users: int, n_items: int) -> Self | None:
        self.ratings, self.mu = ratings, np.mean([r for _, _, r in ratings])
        self.b_u, self.b_i = np.zeros(n_users), np.zeros(n_items)
        self.P, self.Q = self.start(self.random_state, (n_users, n_items), self.n_factors)
        self.train(self, ratings * self.epochs, self.lr, self.reg)
        return self if self.returns_self else None

    def predict(self, user_id: int, item_id: int) -> Any:
        return self.score(self, user_id, item_id)

    def recommend(self, user_id: int, top_n: int, given: list[int] | None) -> list[Any]:
        rated = {i for u, i, _ in self.ratings if u == user_id}
        items = self.candidates(given, rated, len(self.Q))
        best = sorted(items, key=partial(self.key, self, user_id))[:top_n]
        return [(i, round(self.score(self, user_id, i), self.decimals)) for i in best]


def class_mistake(name: str, advice: str, **part: Any) -> Mistake:
    return Mistake(name, advice, partial(_Mistaken, **part))
