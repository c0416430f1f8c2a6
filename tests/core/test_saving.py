"""Saved models: they come back whole, survive a crash, and open in every later release."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import mfcore
from mfcore import Ratings, Recommender, load
from tests.oracles import FRIENDS

STORED = Path(__file__).parent / "stored"
NAMED = [(("Lan", "Minh", "Hùng")[u], ("A", "007", 3)[i], r) for u, i, r in FRIENDS]
RATINGS = Ratings.from_triples(NAMED)
FEATURES = {"A": [1, 1999], "007": [1, 2004], 3: [0, 2001], "new": [0, 2020]}
WIDE_LOG = RATINGS.including(items=["new"]).as_log()
TIMED_LOG = Ratings.from_columns(*zip(*NAMED, strict=True), times=range(8)).as_log()
WORDS = mfcore.word_features({"A": "action", "007": "action", 3: "love", "new": "love"})

MODELS = {
    "sgd": lambda: mfcore.MatrixFactorizationRecommender().fit(RATINGS, record=True),
    "baseline": lambda: mfcore.BaselineRecommender().fit(RATINGS),
    "popularity": lambda: mfcore.PopularityRecommender().fit(WIDE_LOG),
    "als": lambda: mfcore.ALSRecommender(2).fit(RATINGS),
    "bayes": lambda: mfcore.BayesianRecommender(2, 20, 3).fit(RATINGS),
    "bayes-plain": lambda: mfcore.BayesianRecommender(2, 20, 3, plain=True).fit(RATINGS),
    "content": lambda: mfcore.ContentRecommender(FEATURES).fit(RATINGS),
    "hybrid": lambda: mfcore.HybridRecommender(FEATURES, n_factors=2).fit(RATINGS),
    "neighbours": lambda: mfcore.ItemKNNRecommender().fit(RATINGS),
    "implicit-als": lambda: mfcore.ImplicitALSRecommender(2).fit(WIDE_LOG),
    "bpr": lambda: mfcore.BPRRecommender(2).fit(WIDE_LOG),
    "ease": lambda: mfcore.EASERecommender().fit(RATINGS),
    "ease-through-users": lambda: mfcore.EASERecommender().fit(WIDE_LOG),
    "next-item": lambda: mfcore.NextItemRecommender(2, 2, features=WORDS).fit(TIMED_LOG),
    "buy-again": lambda: mfcore.BuyAgainRecommender().fit(TIMED_LOG),
    "content-on-a-log": lambda: mfcore.ContentRecommender(WORDS).fit(TIMED_LOG),
    "hybrid-on-a-log": lambda: mfcore.HybridRecommender(WORDS).fit(TIMED_LOG),
}


def answers(model):
    """The numbers that a model gives, by the call that gives them."""
    items = list(model.ratings.item_ids)
    found = {"predict": model.predict("Minh", items), "ratings": model.ratings.values}
    by_score = model.recommend("Hùng", 9, items, popularity_weight=0)
    found["recommend"] = [items.index(item) for item, _ in by_score]
    if hasattr(model, "fold_in"):
        found["fold_in"] = model.fold_in({"A": 5}).predict(items)
    if hasattr(model, "interval"):
        found["interval"] = model.interval("Minh", "007")
    return {name: np.asarray(values).tolist() for name, values in found.items()}


def test_every_model_is_listed_here():
    public = [getattr(mfcore, name) for name in mfcore.__all__ if name.endswith("Recommender")]
    assert {type(make()) for make in MODELS.values()} == set(public) - {Recommender}


@pytest.mark.parametrize("make", MODELS.values(), ids=MODELS)
def test_a_model_comes_back_whole_twice_and_fits_again(make, tmp_path):
    model, path = make(), tmp_path / "mô hình"
    lists = model.recommend_all()
    model.save(path)
    load(path).save(path)
    again = load(path)
    assert (answers(again), again.recommend_all()) == (answers(model), lists)
    assert answers(again.fit(model.ratings)) == answers(model)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "path", sorted(STORED.glob("*/*.npz")), ids=lambda p: p.parent.name + p.stem
)
def test_a_stored_file_gives_the_answers_that_it_gave_and_can_be_saved_and_fitted(path, tmp_path):
    expected = json.loads(path.with_name("answers.json").read_bytes())[path.stem]
    load(path).save(tmp_path / "again")
    for model in load(path), load(tmp_path / "again"):
        for call, values in answers(model).items():
            assert values == pytest.approx(expected[call]), call
        assert model.recommend("Minh", only=RATINGS.item_ids, repeats=False)[0][0] == "007"
    for fresh in type(model)(**model.settings), model:
        assert fresh.fit(model.ratings).recommend("Minh")


@pytest.mark.parametrize("name", MODELS)
def test_each_model_has_a_stored_file_and_keeps_no_private_name(name, tmp_path):
    MODELS[name]().save(tmp_path / "model.npz")
    assert b'"_' not in np.load(tmp_path / "model.npz")["description"].tobytes()
    assert (STORED / "format-2" / f"{name}.npz").exists()


def test_a_saved_log_keeps_its_lines(tmp_path):
    log = Ratings.from_columns(list("aab"), list("XXY"), [1, 2, 1], [1, 9, 2]).as_log()
    mfcore.PopularityRecommender().fit(log).save(tmp_path / "model")
    assert load(tmp_path / "model").ratings.events.values.tolist() == [1, 1, 2]


def class_mine(module, sign):
    def learn(self, ratings, progress):
        self._mean, self._ratings, self.settings = sign * np.arange(3.0), None, "my own"
        self.rng, self.old_rng = np.random.default_rng(0), np.random.RandomState(0)

    def score(self, users):
        return sign * 5 + self._mean + self.rng.random((len(users), 3)) + self.old_rng.rand()

    parts = {"learn": learn, "score": score, "predicts_ratings": False, "__module__": module}
    return type("Mine", (Recommender,), parts)


def test_a_students_model_comes_back_as_its_own_class_with_all_that_it_holds(tmp_path, monkeypatch):
    first, second = class_mine("first", 1), class_mine("second", -1)
    for Mine in second, first:
        model = Mine().fit(RATINGS)
        model.save(tmp_path / "model")
        again = load(tmp_path / "model")
        assert type(again) is Mine and again.settings == "my own"
        assert again.predict("Lan", "A") == model.predict("Lan", "A")
    monkeypatch.delitem(mfcore.models.saving.CLASSES, "class Mine in first")
    with pytest.raises(ValueError, match="class Mine in first, which is not defined"):
        load(tmp_path / "model")
    in_a_notebook = class_mine("__main__", 1)
    assert type(load(tmp_path / "model")) is in_a_notebook


def test_a_crash_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(file, **arrays):
        file.write(b"half")
        raise OSError("No space left on device")

    old, path = MODELS["als"](), tmp_path / "model.npz"
    old.save(path)
    monkeypatch.setattr(np, "savez", full_disk)
    with pytest.raises(OSError, match="No space"):
        MODELS["baseline"]().save(path)
    assert answers(load(path)) == answers(old) and list(tmp_path.iterdir()) == [path]


def test_damage_anywhere_is_an_error_or_does_no_harm(tmp_path):
    model, path = MODELS["baseline"](), tmp_path / "model.npz"
    model.save(path)
    whole = path.read_bytes()
    for n in range(0, len(whole), 13):
        for damaged in whole[:n], whole[:n] + bytes([whole[n] ^ 255]) + whole[n + 1 :]:
            path.write_bytes(damaged)
            try:
                assert answers(load(path)) == answers(model)
            except ValueError as error:
                assert "is damaged, or is not a saved model" in str(error)


def test_a_newer_file_a_pickle_and_an_unknown_class_are_refused(tmp_path):
    path = tmp_path / "model.npz"
    for description, message in [
        ({"format": 3}, "format 3, from a newer release"),
        (
            {"format": 1, "model": {"object": ["class Lost", {}]}},
            "class Lost, which is not defined",
        ),
    ]:
        np.savez(path, description=np.frombuffer(json.dumps(description).encode(), np.uint8))
        with pytest.raises(ValueError, match=message):
            load(path)
    np.savez(path, description=np.array([{}]))
    assert zipfile.is_zipfile(path)
    with pytest.raises(ValueError, match="not a saved model"):
        load(path)


class Careless(Recommender):
    def learn(self, ratings, progress):
        self.ratings, self.rule = ratings, lambda users: np.zeros(len(users))

    def score(self, users):
        return self.rule(users)


def test_a_model_of_ones_own_is_told_what_is_wrong(tmp_path):
    with pytest.raises(RuntimeError, match="call fit first"):
        Careless().save(tmp_path / "model")
    model = Careless().fit(RATINGS)
    with pytest.raises(ValueError, match=r"Careless.score must .* \(1, 3\), .* shape \(1,\)"):
        model.recommend("Lan")
    with pytest.raises(ValueError, match="Cannot save rule, which holds a function"):
        model.save(tmp_path / "model")
