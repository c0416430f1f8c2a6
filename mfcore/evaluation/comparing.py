"""Lessons 13 and 15: a win, or luck? Subtract user by user, and ask what chance could do."""

import warnings
from collections.abc import Mapping
from typing import Any

from mfcore.arrays import Vector
from mfcore.data.door import Data, as_test
from mfcore.evaluation.lists import evaluate_lists
from mfcore.evaluation.results import ListQuality, standard_error_of
from mfcore.ranking.ranker import ids_of_filter

LIST_METRICS = ("ndcg", "precision", "recall")


class Comparison(list[dict[str, Any]]):
    """A dict for each model, in the order given. It prints as a table, and fills a DataFrame.

    Each has the "model"'s name, its mean under the name of the measure, its mean "difference"
    from the model that it is set `against`, the "margin" of two standard errors, and whether
    that makes it a "tie". All are over the same `n_users`. If one model offers repeats, all are
    judged `with_repeats`.
    """

    against: str
    metric: str
    n_users: int
    with_repeats: bool

    def __repr__(self) -> str:
        width = max(len(str(row["model"])) for row in self)
        lines = [f"{'':{width}}  {self.metric:>9}  − {self.against}"]
        for row in self:
            line = f"{row['model']!s:{width}}  {row[self.metric]:9.3f}"
            if row["model"] != self.against:
                line += f"  {row['difference']:+.3f} ± {row['margin']:.3f}" + " ≈" * row["tie"]
            lines.append(line)
        return "\n".join(lines + ["(with repeats, for all)"] * self.with_repeats)


def compare(
    models: Mapping[str, Any],
    test: Data = None,
    *,
    metric: str = "ndcg",
    against: str | None = None,
    **options: Any,
) -> Comparison:
    """Each model's mean on `test`, and its paired difference from the best, ± two standard errors.

    `models` is {name: fitted model}. The `options`, such as `top_n` or `repeats`, go to
    `evaluate_lists`; or give its result in the place of a model. `metric` is "ndcg", "precision"
    or "recall". `against` names the model to subtract, if not the best. Only users on whom every
    model was judged count. In print, ≈ marks a tie.
    """
    if not isinstance(models, Mapping) or len(models) < 2:
        raise ValueError('compare takes two models or more, by name: {"EASE": a, "ALS": b}.')
    if metric not in LIST_METRICS:
        raise ValueError(f"metric={metric!r} makes no sense: use one of {LIST_METRICS}.")
    if against is not None and against not in models:
        raise ValueError(f"against={against!r} is none of the models: {list(models)}.")
    unjudged = [model for model in models.values() if not isinstance(model, ListQuality)]
    if unjudged and test is None:
        raise ValueError("Give the test set too: compare(models, test).")
    test = as_test(test) if unjudged else None
    # If one model offers repeats, all may: otherwise they would be asked different questions.
    if options.get("repeats") is None and any(getattr(m, "offers_repeats", 0) for m in unjudged):
        options["repeats"] = True

    options |= {name: ids_of_filter(options.get(name)) for name in ("only", "exclude")}

    results = {
        name: model if isinstance(model, ListQuality) else evaluate_lists(model, test, **options)
        for name, model in models.items()
    }
    scores = _of_shared_users(results, metric)

    table = Comparison()
    table.against = (
        max(scores, key=lambda name: scores[name].mean()) if against is None else against
    )
    table.with_repeats = options.get("repeats") is True
    table.metric, table.n_users = metric, len(scores[table.against])
    for name, own in scores.items():
        differences = own - scores[table.against]
        mean, margin = float(differences.mean()), 2 * standard_error_of(differences)
        row = {"model": name, metric: float(own.mean()), "difference": mean, "margin": margin}
        table.append(row | {"tie": not abs(mean) > margin})
    return table


def _of_shared_users(results: dict[str, ListQuality], metric: str) -> dict[str, Vector]:
    """Each result's scores, for the users whom all of them judged, in one order."""
    if len({result.top_n for result in results.values()}) > 1:
        raise ValueError("These results are for lists of different lengths: give all one top_n.")
    row_of = [{str(user): n for n, user in enumerate(r.by_user["user"])} for r in results.values()]
    shared = sorted(set.intersection(*map(set, row_of)))
    if not shared:
        raise ValueError("There is no user on whom all of these models can be judged.")
    scores, n_liked = {}, set()
    for (name, result), row in zip(results.items(), row_of, strict=True):
        rows = [row[user] for user in shared]
        scores[name] = result.by_user[metric][rows]
        n_liked.add(tuple(result.by_user["n_liked"][rows].tolist()))
    if len(n_liked) > 1:
        warnings.warn(
            "The models were not all asked to find the same items. Give them the same test set, "
            "repeats and liked_from, and fit them on the same kind of data.",
            stacklevel=3,
        )
    return scores
