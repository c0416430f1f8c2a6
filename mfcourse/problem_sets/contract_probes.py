"""How questions 8.1 to 8.5 each look at one part of a student's class.

Each probe supplies whatever the others mark, so that one fault costs one question.
"""

from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from mfcore.factors import Factors
from mfcourse.problem_sets.contract_mistakes import Triples, clipped_score, run_updates

Parameters: TypeAlias = dict[str, Any]  # the fields of a Factors


def probe_start(cls: Any, settings: Parameters, ratings: Triples, *sizes: int) -> Parameters:
    model = cls(**settings)
    model.fit(ratings, *sizes)  # a stream that is seeded only once is now used up
    returned = model.fit(ratings, *sizes)
    start = {name: getattr(model, name) for name in Factors._fields}
    return start | {"fit returns self": returned is model}


def _fitted(cls: Any, settings: Parameters, ratings: Triples, *sizes: int) -> Factors:
    state = np.random.get_state()
    np.random.seed(0)  # so that even a start with the seed forgotten can be repeated
    try:
        model = cls(**settings)
        model.fit(ratings, *sizes)
    finally:
        np.random.set_state(state)
    return Factors(model.mu, *(np.array(getattr(model, n), float) for n in Factors._fields[1:]))


def probe_updates(cls: Any, settings: Parameters, ratings: Triples, *sizes: int) -> Parameters:
    """How far the answer ends from where the right updates lead, from its own start."""
    right = _fitted(cls, settings | {"epochs": 0}, ratings, *sizes)
    if not (right.P.any() or right.Q.any()):
        raise ValueError("P and Q start at zero, so their updates cannot be seen. See 8.1.")
    run_updates(right, ratings * settings["epochs"], settings["lr"], settings["reg"])
    got = _fitted(cls, settings, ratings, *sizes)
    return {
        f"{name} is off by": np.round(getattr(got, name) - getattr(right, name), 9)
        for name in Factors._fields[1:]
    }


def _planted(cls: Any, parameters: Parameters, ratings: Triples | None = None) -> Any:
    """A model that holds our parameters. By default the last user has rated every item."""
    n_users, k = np.shape(parameters["P"])
    n_items = len(parameters["Q"])
    model = cls(n_factors=k, epochs=0)
    with suppress(Exception):  # a fit that fails has its own questions to lose
        model.fit(ratings or [(n_users - 1, i, 3.0) for i in range(n_items)], n_users, n_items)
    for name, value in parameters.items():
        setattr(model, name, value)
    return model


def probe_clipping(cls: Any, parameters: Parameters, user_id: int) -> list[Any]:
    model = _planted(cls, parameters)
    return [model.predict(user_id, i) for i in range(len(parameters["Q"]))]


def _recommend(model: Any, user_id: int, top_n: int, given: list[int] | None) -> Any:
    model.predict = partial(clipped_score, model)
    return model.recommend(user_id, top_n, given)


def probe_candidates(
    cls: Any, ratings: Triples, n_users: int, n_items: int, user_id: int, given: list[int] | None
) -> list[Any]:
    b_i, P, Q = np.arange(n_items) / 16, np.zeros((n_users, 1)), np.zeros((n_items, 1))
    model = _planted(cls, Factors(3.0, np.zeros(n_users), b_i, P, Q)._asdict(), ratings)
    return sorted(item for item, _ in _recommend(model, user_id, 100, given))


def probe_ties(cls: Any, parameters: Parameters, *request: Any) -> Any:
    return _recommend(_planted(cls, parameters), *request)
