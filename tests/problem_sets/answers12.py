"""Answers to problem set 12, as students write them. The project has tests of its own."""

REG = "0.8**2 / 0.5**2"
MEAN = ("mean = scores.mean()", "mean = Ps.mean(axis=0)[u] @ Qs.mean(axis=0)[i]")
SD = "np.sqrt(scores.var(ddof=1) + sigma**2)"
SDS_ADDED = (SD, "scores.std(ddof=1) + sigma")
MISSES = "np.abs(errors) / sds"

WRONG_ANSWERS = [
    ("12.1", "λ left out", (REG, "0")),
    ("12.1", "sds for variances", (REG, "0.8 / 0.5")),
    ("12.1", "λ upside down", (REG, "0.5**2 / 0.8**2")),
    ("12.1", "ratings not centred", ("1 * 2 + 0.5 * 1", "1 * 5 - 0.5 * 2")),
    ("12.1", "variance for sd", ("0.8 / denominator**0.5", "0.8**2 / denominator")),
    ("12.2", "neither bug mended", MEAN, SDS_ADDED),
    ("12.2", "factors averaged", MEAN),
    ("12.2", "sds added", SDS_ADDED),
    ("12.2", "noise left out", (SD, "scores.std(ddof=1)")),
    ("12.2", "divided by n", ("scores.var(ddof=1)", "scores.var()")),
    ("12.3", "signs kept", (MISSES, "errors / sds")),
    ("12.3", "errors not measured in sds", (MISSES, "np.abs(errors)")),
    ("12.3", "quantile interpolated", ("misses[needed - 1]", "np.quantile(misses, level)")),
    ("12.3", "count rounded down", ("np.ceil(level * len(misses))", "level * len(misses)")),
    (
        "12.3",
        "one rating too many",
        ("misses[needed - 1]", "misses[min(int(level * len(misses)), len(misses) - 1)]"),
    ),
]

OTHER_RIGHT_ANSWERS = [
    ("12.1", "by_hand_12_1 = (0.66, 0.41)"),
    (
        "12.2",
        """
import statistics

def forecast_rating(Ps, Qs, u, i, sigma):
    scores = [float((P @ Q.T)[u, i]) for P, Q in zip(Ps, Qs)]
    return [statistics.mean(scores), np.hypot(statistics.stdev(scores), sigma)]
""",
    ),
    (
        "12.3",
        """
def honest_multiplier(errors, sds, level):
    misses = [abs(error) / sd for error, sd in zip(errors, sds)]
    return min(z for z in misses if np.mean([miss <= z for miss in misses]) >= level)
""",
    ),
    (
        "12.3",
        """
def honest_multiplier(errors, sds, level):
    return np.quantile(abs(errors / sds), level, method="inverted_cdf")
""",
    ),
    (
        "12.3",
        """
def honest_multiplier(errors, sds, level):
    return min(z for z in abs(errors) / sds if np.mean(abs(errors) <= z * sds) >= level)
""",
    ),
]
