"""Several lines may name one pair of user and item. Amounts add up; of ratings, one stands."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mfcore.arrays import Mask, Positions, Vector
from mfcore.data.ids import IdTable

if TYPE_CHECKING:
    from mfcore.data.ratings import Ratings


class Source(NamedTuple):
    """The lines that were merged into one row a pair."""

    lines: Ratings
    rows: Positions  # where each line went; -1 if its pair was cancelled
    # What they came to, so that we notice if `dataclasses.replace` puts others in their place.
    values: Vector
    times: Vector | None


def merged(lines: Ratings, counts: Mask | bool = True) -> Ratings:
    """One row a pair: its latest rating, or the sum of a log's amounts (those that `counts`)."""
    values, may_stand = lines.values, np.ones(len(lines), dtype=bool)
    if lines.is_log:
        values = _totals(lines.pairs, lines.values * counts)
        may_stand = (lines.values > 0) & (values > 0)
    latest = _latest_lines(lines.pairs, lines.times, may_stand)
    stands = latest == np.arange(len(lines))
    pairs = replace(lines, values=values).subset(stands)
    if stands.all() and not lines.is_log:
        return pairs
    rows = np.where(latest >= 0, np.cumsum(stands)[latest] - 1, -1)
    return replace(
        pairs,
        source=Source(lines, rows, pairs.values, pairs.times),
        replaced=0 if lines.is_log else len(lines) - len(pairs),
        cancelled=len(np.unique(lines.pairs[rows < 0])),
    )


def declared_as_ratings(data: Ratings) -> Ratings:
    """With no doubt left, because a column's name or the caller has said what the numbers are."""
    source = data.source and data.source._replace(lines=replace(data.source.lines, doubt=None))
    return replace(data, source=source, doubt=None)


def lines_of(data: Ratings) -> Ratings:
    """The lines that `data` was merged from, in the order in which they came."""
    source = current_source(data)
    return replace(data, source=None) if source is None else source.lines


def without_cancelled_ids(log: Ratings) -> Ratings:
    """Without the users and the items whose lines all came to nothing. `log` is just merged."""
    lines = lines_of(log)
    kept_users = (log.user_counts > 0) | (lines.user_counts == 0)
    kept_items = (log.item_counts > 0) | (lines.item_counts == 0)
    if kept_users.all() and kept_items.all():
        return log
    return replace(
        log,
        users=np.cumsum(kept_users)[log.users] - 1,
        items=np.cumsum(kept_items)[log.items] - 1,
        user_ids=IdTable(compress(log.user_ids, kept_users), "user"),
        item_ids=IdTable(compress(log.item_ids, kept_items), "item"),
    )


def current_source(data: Ratings) -> Source | None:
    """The source, unless `replace` has given the pairs other times, or other ratings."""
    source = data.source
    if source is None or source.times is not data.times:
        return None
    if source.values is data.values:
        return source
    if not data.is_log:
        return None
    # With other amounts, a log still knows when each pair was picked. The lines share the amount.
    lines, rows = _purchases(data, source)
    lines = replace(lines, values=lines.values / np.bincount(rows)[rows])
    return Source(lines, rows, data.values, data.times)


def lines_that_stand(data: Ratings) -> Ratings:
    """Each purchase that was not sent back, or each latest rating, in the same tables."""
    source = current_source(data)
    return _purchases(data, source)[0] if source and data.is_log else data


def _purchases(log: Ratings, source: Source) -> tuple[Ratings, Positions]:
    """A copy of its pair's row for each purchase, with the purchase's own time; and those rows."""
    is_purchase = (source.rows >= 0) & (_kept_amounts(source.lines) > 0)
    rows, times = source.rows[is_purchase], source.lines.subset(is_purchase).times
    return replace(replace(log, source=None).subset(rows), times=times), rows


def _kept_amounts(lines: Ratings) -> Vector:
    """What is left of each purchase, once each return has cancelled the latest ones before it."""
    kept, pairs = lines.values.copy(), lines.pairs
    if lines.times is not None and (kept < 0).any():
        touched = np.flatnonzero(np.isin(pairs, pairs[kept < 0]))
        earlier: dict[int, list[int]] = defaultdict(list)
        for n in touched[np.lexsort((-kept[touched], lines.times[touched]))].tolist():
            purchases = earlier[pairs[n]]
            while kept[n] < 0 and purchases:
                last = purchases.pop()
                kept[n], kept[last] = kept[n] + kept[last], max(0, kept[n] + kept[last])
                if kept[last] > 0:
                    purchases.append(last)
                    kept[n] = 0
            if kept[n] > 0:
                purchases.append(n)
    return kept


def _latest_lines(pairs: Positions, times: Vector | None, counts: Mask) -> Positions:
    """For each line, the latest line of its pair that `counts`, or -1 if none does.

    Of two with the same time, or with none, the one further down is the later.
    """
    order = np.argsort(pairs)
    starts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
    lengths, eligible = np.diff(starts, append=len(pairs)), counts[order]
    if times is not None:
        when = np.where(eligible, times[order], -np.inf)
        eligible &= when == np.maximum.reduceat(when, starts).repeat(lengths)
    latest = np.empty(len(pairs), np.intp)
    latest[order] = np.maximum.reduceat(np.where(eligible, order, -1), starts).repeat(lengths)
    return latest


def _totals(pairs: Positions, amounts: Vector) -> Vector:
    """For each line, what all the lines of its pair add up to: 0 if that is only rounding."""
    _, pair = np.unique(pairs, return_inverse=True)
    sums = np.bincount(pair, amounts).astype(float)
    sums[np.abs(sums) <= 1e-12 * np.bincount(pair, np.abs(amounts))] = 0
    return sums[pair]
