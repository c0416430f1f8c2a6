"""Files as people save them give the same ratings as a clean one, or say why not."""

import unicodedata

import pytest

from mfcore import read_rating_table, read_ratings

FOUR = [("Hùng", "X", 2), ("Hùng", "Y", 3.5), ("Lan", "X", 5), ("Minh", "Y", 0)]
CLEAN = "user,item,rating\nHùng,X,2\nHùng,Y,3.5\nLan,X,5\nMinh,Y,0\n"
SURVEY = "name,X,Y\nHùng,2,3.5\nLan,5,\nMinh,,0\n"

pytestmark = pytest.mark.filterwarnings("error")


def lines(pattern, header=""):
    return header + "".join(pattern.format(*row, n=n) + "\n" for n, row in enumerate(FOUR))


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "file.csv").write_bytes(text.encode(encoding))
        return tmp_path / "file.csv"

    return save


LONG_FILES = {
    "clean": CLEAN,
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "tabs and no header": lines("{}\t{}\t{}\t99999999{n}"),
    "double colons": lines("{}::{}::{}::99999999{n}"),
    "spaces": lines("{}   {} {}"),
    "padded and quoted": lines(' {} , "{}", {} ,', "User ID, Movie ID, Stars,\n"),
    "index column": lines("{n},{},{},{}", ",userId,movieId,rating\n"),
    "other order": lines('{n},{2},"good,\nvery",{1},{0}', "id,so_sao,note,ma_phim,khach_hang\n"),
    "Vietnamese Excel": "Điểm lớp 1A;;\n;;\n"
    + lines("{};{};{}", "Người dùng;Phim;Đánh giá\n").replace(".", ",")
    + ";;\n",
    "two files joined": CLEAN.replace("Lan", "\ufeffuser,item,rating\nLan"),
}


@pytest.mark.parametrize("text", LONG_FILES.values(), ids=LONG_FILES)
def test_one_rating_a_line(saved, text):
    ratings = read_ratings(saved(text))
    assert (ratings.triples(), ratings.scale) == (FOUR, (0, 5))


WIDE_FILES = {
    "clean": SURVEY,
    "blank corner": SURVEY.replace("name", ""),
    "marks for missing": "name;X;Y\nHùng;2;3,5\nLan;5;NA\nMinh;-;0\n",
    "a form": "Timestamp,Họ và tên,Rate [X],Rate [Y]\n"
    + "".join(f"06/01/2027 09:00:00,{row}\n" for row in SURVEY.splitlines()[1:]),
}


@pytest.mark.parametrize("text", WIDE_FILES.values(), ids=WIDE_FILES)
def test_one_person_a_line(saved, text):
    assert read_rating_table(saved(text)).triples() == FOUR


@pytest.mark.parametrize(
    ("read", "text", "message", "settled_by"),
    [
        (read_ratings, lines("{n},{},{},{}", "a,b,c,d\n"), r"\['a', 'b', 'c', 'd'\].*user=",
         {"user": "b", "item": "c", "rating": 3}),
        (read_ratings, lines("{n},{},{},{}"), "cannot tell", {"user": 1, "item": 2, "rating": 3}),
        (read_ratings, lines("{};{};{}").replace("3.5", "3,500"), "line 2.*decimal=",
         {"decimal": ","}),
        (read_ratings, lines("{},{},{}", "0,1,2\n"), "header=", {"header": True}),
        (read_ratings, lines("{}#{}#{}"), "delimiter=", {"delimiter": "#"}),
        (read_rating_table, "name,born,X,Y\nHùng,2004,2,3.5\nLan,2005,5,\nMinh,2004,,0\n",
         "'born' reaches 2005", {"ignore": ["born"]}),
    ],
)  # fmt: skip
def test_an_ambiguous_file_names_the_argument_that_settles_it(
    saved, read, text, message, settled_by
):
    with pytest.raises(ValueError, match=message):
        read(saved(text))
    assert read(saved(text), **settled_by).triples() == FOUR


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("3.5", "good"), r"file\.csv, line 3: the rating 'good'"),
        (CLEAN.replace("3.5", "nan"), "line 3: the rating 'nan'"),
        (CLEAN.replace("3.5", "3,5"), "line 3: found 4 cells"),
        (CLEAN.replace("Lan", '"Lan'), "line 4: a quotation mark"),
        (CLEAN + "Total,,10.5\n", "line 6: the item is blank"),
        ("Lan,X,999999999\n", "cannot tell"),
        ("user,item,rating\n", "no ratings"),
        ("", "is empty"),
        (SURVEY, "read_rating_table"),
    ],
)
def test_a_faulty_file_names_the_line(saved, text, message):
    with pytest.raises(ValueError, match=message):
        read_ratings(saved(text))


def test_a_table_refuses_a_bad_cell_and_the_long_format(saved):
    with pytest.raises(ValueError, match="line 3: the rating 'five'"):
        read_rating_table(saved(SURVEY.replace("Lan,5", "Lan,five")))
    with pytest.raises(ValueError, match="use read_ratings"):
        read_rating_table(saved(CLEAN))


def test_encoding_is_named_not_guessed(saved):
    with pytest.raises(ValueError, match="encoding="):
        read_ratings(saved(CLEAN, "latin-1"))
    assert read_ratings(saved(CLEAN, "latin-1"), encoding="latin-1").triples() == FOUR


def test_the_later_rating_stands_by_time_if_there_is_one(saved):
    with pytest.warns(UserWarning, match="1 rating.* replaced"):
        ratings = read_ratings(saved("user,item,rating\nLan,X,1\nLan,X,4\n"))
    assert (ratings.values.tolist(), ratings.replaced) == ([4], 1)
    with pytest.warns(UserWarning, match="later time"):
        text = "user,item,rating,date\nLan,X,1,2027-01-02\nLan,X,4,2026-12-30\n"
        assert read_ratings(saved(text)).values.tolist() == [1]


def test_a_blank_rating_is_skipped_even_on_the_first_line(saved):
    with pytest.warns(UserWarning, match="skipped 1"):
        assert (
            read_ratings(saved(lines("{},{},{},99999999{n}", "A,Z,,999999999\n"))).triples() == FOUR
        )


def test_ids_are_numbers_only_if_nothing_is_lost(saved):
    ratings = read_ratings(saved("10::007::9\n9::12::0\n"))
    assert (ratings.user_ids, ratings.item_ids) == ([9, 10], ["007", "12"])


def test_ids_that_differ_only_in_case_stay_apart_with_a_warning(saved):
    with pytest.warns(UserWarning, match="'Lan' and 'lan'"):
        assert read_ratings(saved(CLEAN + "lan,Y,1\n")).n_users == 4


def test_a_table_keeps_the_unrated_and_reports_what_it_left_out(saved):
    with pytest.warns(UserWarning, match=r"\['STT', 'Comment'\] are not items"):
        ratings = read_rating_table(saved("STT,Name,X,Y,Comment\n1,Lan,5,,fun\n2,Minh,,,\n"))
    assert (ratings.user_ids, ratings.item_ids, len(ratings)) == (["Lan", "Minh"], ["X", "Y"], 1)
