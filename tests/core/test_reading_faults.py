"""Data that could be misread without a word are read rightly, or the error names the cause."""

import io
import re
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest

from mfcore import Ratings, as_ratings, read_interactions, read_rating_table, read_ratings

pytestmark = pytest.mark.filterwarnings("error")

LONG = 12345678901234567
DAYS = [datetime(2026, 1, day, tzinfo=UTC).timestamp() for day in (5, 20)]


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "file.csv").write_text(text.replace(" / ", "\n") + "\n", encoding="utf-8")
        return tmp_path / "file.csv"

    return save


FLOAT_IDS = {
    "list": [float(LONG), 1.0],
    "array": np.array([2.0**53, 1]),
    "float32 array": np.array([2**24 + 1, 1], np.float32),
    "float32 series": pd.Series([2**24 + 1, 1], dtype="float32"),
    "nullable float32": pd.Series([2**24 + 1, 1], dtype="Float32"),
    "float32 categories": pd.Series([2**24 + 1, 1], dtype="float32").astype("category"),
    "polars float32": pl.Series([2.0**24 + 1, 1], dtype=pl.Float32),
    "floats made text": [str(float(LONG)), "1.0"],
}


@pytest.mark.parametrize("ids", FLOAT_IDS.values(), ids=FLOAT_IDS)
def test_rounded_ids_are_refused_whichever_way_they_come(ids):
    library = pl if isinstance(ids, pl.Series) else pd
    known = Ratings.from_columns([1, 2**24, 2**53, LONG + 1], [1] * 4, [1] * 4)
    for call in (
        lambda: as_ratings(library.DataFrame({"rating": [4, 5], "item": ids, "user": [1, 2]})),
        lambda: Ratings.from_columns(ids, [1, 2], [4, 5]),
        lambda: Ratings.from_matrix(np.eye(2), user_ids=ids),
        lambda: known.user_ids.find_all(ids),
    ):
        with pytest.raises(ValueError, match=r"held as a float.*dtype=str"):
            call()


def test_the_remedy_for_one_blank_among_long_ids_keeps_the_users_apart():
    text = f"user,item\n{LONG},a\n{LONG + 1},a\n{LONG + 2},a\n,a\n"
    with pytest.raises(ValueError, match=r"row 0.*float"):
        read_interactions(pd.read_csv(io.StringIO(text)))
    with pytest.warns(UserWarning, match="skipped 1"):
        assert read_interactions(pd.read_csv(io.StringIO(text), dtype=str)).n_users == 3


@pytest.mark.parametrize("id_", ["1.23457E+16", "8,93457E+12", "1E+12", f"{LONG}.0"])
def test_a_rounded_id_in_a_file_is_named_by_its_line(saved, id_):
    with pytest.raises(ValueError, match=r"line 3.*Excel"):
        read_ratings(saved(f"user;item;rating / 1;a;4 / {id_};a;5"))


def test_ids_that_lost_nothing_are_kept(saved):
    assert Ratings.from_columns([2.0**53 - 1], ["12e45"], [1]).triples() == [
        (2**53 - 1, "12e45", 1)
    ]
    path = saved(f"{LONG},1.5,4 / 7,2,1e20")
    with pytest.warns(UserWarning, match="skipped 1"):
        assert read_ratings(path, missing=1e20).triples() == [(LONG, "1.5", 4)]


@pytest.mark.parametrize(
    "time", ["2014-04-07 10:51:09", "2014-04-07T10:51:09Z", "25/4/2014", "1396867869", "20140407"]
)
@pytest.mark.parametrize(("line", "user"), [("u{n},{time},501", 0), ("{time},u{n},501", 1)])
def test_times_are_not_taken_for_ids(saved, time, line, user):
    path = saved(" / ".join(line.format(n=n, time=time) for n in (1, 2)))
    for source in path, pd.read_csv(path, header=None):
        with pytest.raises(ValueError, match=r"cannot tell.*user=, item="):
            read_interactions(source)
        log = read_interactions(source, user=user, item=2, time=1 - user)
        assert log.triples() == [("u1", 501, 1), ("u2", 501, 1)]


def test_long_numbers_and_isbns_are_still_ids(saved):
    assert read_ratings(saved("20210123,1400034779,5")).triples() == [(20210123, 1400034779, 5)]
    assert read_interactions(saved("a,0-19-852663-6,2")).item_ids == ["0-19-852663-6"]


@pytest.mark.parametrize(
    ("name", "pick", "other"),
    [
        ("label", 1, 0),
        ("label", 1, -1),
        ("is_click", True, False),
        ("event", "view", "remove_from_cart"),
        ("behavior_type", 4, 1),
        ("Trạng thái", "Đã giao", "Đã hủy"),
        ("what", "purchase", "refund"),
    ],
)
def test_lines_that_may_be_no_picks_stop_the_reading(saved, name, pick, other):
    path = saved(f"user,item,qty,{name} / a,x,2,{pick} / b,y,1,{other}")
    frame = pd.read_csv(path)
    for source in path, frame, frame.drop(columns="qty"), pl.read_csv(path):
        with pytest.raises(ValueError, match=f"column '{name}'.*filter.*map.*ignore="):
            read_interactions(source)
    assert read_interactions(frame[frame[name] == pick]).triples() == [("a", "x", 2)]
    assert len(read_interactions(path, ignore=[name])) == 2
    frame["worth"] = frame[name].map({pick: 3, other: 1})
    assert read_interactions(frame, amount="worth").values.tolist() == [3, 1]


def test_a_line_that_is_no_pick_is_found_far_down(saved):
    with pytest.raises(ValueError, match="line 502: the column 'type'"):
        read_interactions(saved("user,item,type / " + "a,x,view / " * 500 + "a,x,unlike"))


def test_columns_that_say_nothing_against_a_pick_are_harmless(saved):
    text = "user,item_id,qty,type,title,Country / a,x,3,sale,Click,UK / a,x,-1,return,Up,France"
    assert read_interactions(saved(text + " / b,x,1,sale,Up,Peru")).values.tolist() == [2, 1]


@pytest.mark.parametrize(
    ("read", "role"), [(read_interactions, "amount"), (read_ratings, "rating")]
)
def test_words_for_numbers_are_to_be_mapped_not_called_missing(saved, read, role):
    with pytest.raises(ValueError, match=r"'event' holds words.*filter.*map") as caught:
        read(saved("user,item,event / a,x,view / b,x,buy"), **{role: "event"})
    assert "missing=" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "cause", "item"),
    [
        (
            r'"User-ID";"ISBN";"Book-Rating" / "1";"0111";"7" / "2";"\"0222\"";"5"',
            "backslash",
            "0111",
        ),
        (
            '{"user": 1, "item": "01", "rating": 7} / {"user": 2, "item": "2", "rating": 5}',
            "JSON",
            "01",
        ),
        (
            '[ / {"user": 1, "item": "01", "rating": 7} / ]',
            "JSON",
            "01",
        ),
        (
            f"user,item,rating,text / 1,01,7,{'ab ' * 50_000} / 2,2,5,",
            "line 2: a cell is longer",
            "01",
        ),
    ],
    ids=["backslashes", "JSON lines", "JSON", "a long cell"],
)
def test_the_pandas_call_in_the_error_reads_the_file(saved, text, cause, item):
    path = saved(text)
    with pytest.raises(ValueError, match=cause) as caught:
        read_ratings(path)
    call = re.search(r"pandas\.read_.*\)", str(caught.value))[0]
    frame = eval(call, {"pandas": pd, "path": path})
    assert read_ratings(frame).triples()[0][1:] == (item, 7)


def dated(name, first, second):
    return f"user,item,rating,{name} / a,x,4,{first} / b,x,5,{second}"


@pytest.mark.parametrize(
    "times",
    [
        (46027, 46042.0),
        (20260105, 20260120),
        (202601050000, 202601200000),
        (20260105000000, 20260120000000),
        *([int(day) * unit for day in DAYS] for unit in (1, 10**3, 10**6, 10**9)),
        (int(DAYS[0]) * 1000, int(DAYS[1])),
    ],
)
def test_dates_written_as_numbers_become_seconds(saved, times):
    path = saved(dated("date", *times))
    for source in path, pd.read_csv(path):
        assert read_ratings(source).times.tolist() == pytest.approx(DAYS, abs=1e-3)


@pytest.mark.parametrize(
    "times",
    [
        (1, 2),
        (0, 46027),
        (2019, 2020),
        (20_004_500, 20_004_501),
        (5, 10**12),
        (DAYS[0], 253402300799),
    ],
)
def test_other_numbers_stay_as_they_are(saved, times):
    assert read_ratings(saved(dated("date", *times))).times.tolist() == list(times)


def test_excels_days_are_not_assumed_where_the_name_says_no_date(saved):
    with pytest.warns(UserWarning, match="Excel's day numbers"):
        assert read_ratings(saved(dated("time", 46027, 46042))).times.tolist() == [46027, 46042]


@pytest.mark.parametrize("times", [("2026-01-05", 46042), (20260105, "20260230 / c,x,1,20260106")])
def test_a_number_that_is_no_date_among_dates_is_named(saved, times):
    with pytest.raises(ValueError, match="line 3: the time"):
        read_ratings(saved(dated("date", *times)), time="date")


@pytest.mark.parametrize(
    "name",
    ["eventdate", "created_date", "purchase_date", "Transaction Date", "ngày mua", "Date Rated"],
)
def test_a_time_is_found_by_its_name(saved, name):
    assert read_ratings(saved(dated(name, "2026-01-05", "2026-01-20"))).times.tolist() == DAYS


@pytest.mark.parametrize("name", ["release_date", "birthdate", "ngày sinh", "playtime"])
def test_other_dates_and_durations_are_not_the_time(saved, name):
    assert read_ratings(saved(dated(name, 20260105, 20260120))).times is None


@pytest.mark.parametrize("line", ["Total,,9,", ",Tổng cộng,9,", "Average:,,4.5,"])
def test_a_line_of_totals_is_passed_over(saved, line):
    with pytest.warns(UserWarning, match=r"totals in line\(s\) \[4\]"):
        ratings = read_ratings(saved(f"{dated('date', *DAYS)} / {line}"), scale=(1, 5))
    assert (ratings.values.tolist(), ratings.times.tolist()) == ([4, 5], DAYS)


def test_a_last_line_that_may_be_a_total_asks(saved):
    with pytest.raises(ValueError, match=r"line 3.*line of totals"):
        read_ratings(saved("a,x,4 / b,y,5 / Total,2,9"))
    assert len(read_ratings(saved("Sum,x,4 / b,Total,5"))) == 2


@pytest.mark.parametrize(
    "cell", ["1\u00a0200", "1\u202f200,0", "1 200", "1'200", "1,200.00", "1.200,00"]
)
def test_thousands_that_can_be_nothing_else(saved, cell):
    assert read_interactions(saved(f"user;item;qty / a;x;{cell}")).values.tolist() == [1200]


@pytest.mark.parametrize("read", [read_ratings, read_interactions, read_rating_table])
@pytest.mark.parametrize(
    "text",
    [
        "Date,Name,Year,Letterboxd URI,Rating / 2026-01-05,Up,2009,https://boxd.it/1,4.5",
        "Const,Your Rating,Date Rated,Title,IMDb Rating,Year / tt1,9,2026-01-05,Up,8.3,2009",
    ],
)
def test_one_persons_export_is_pointed_to_fold_in(saved, read, text):
    with pytest.raises(ValueError, match="fold_in"):
        read(saved(text))
