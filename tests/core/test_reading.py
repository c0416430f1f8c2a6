"""Files as people save them give the same ratings as a clean one, or say why not."""

import re
import unicodedata
import warnings

import pytest

from mfcore import read_interactions, read_rating_table, read_ratings

FOUR = [("Hùng", "X", 2), ("Hùng", "Y", 3.5), ("Lan", "X", 5), ("Minh", "Y", 0)]
CLEAN = "user,item,rating\nHùng,X,2\nHùng,Y,3.5\nLan,X,5\nMinh,Y,0\n"
SURVEY = "name,X,Y\nHùng,2,3.5\nLan,5,\nMinh,,0\n"


@pytest.fixture(autouse=True)
def no_unexpected_warning():
    with warnings.catch_warnings(action="error"):
        yield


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
        (CLEAN.replace("3.5", "inf"), "line 3: the rating 'inf'"),
        (CLEAN.replace("3.5", "3,5"), "line 3: found 4 cells"),
        (CLEAN.replace("Lan", '"Lan'), "line 4: a quotation mark"),
        (CLEAN + "Lan,,1\n", "line 6: the item is blank"),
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


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("user_id,item_id,ts\n1,10,1700000000\n2,10,1700000500\n", "'ts'.*read_interactions"),
        ("user_id,item_id,price\n1,10,4\n", "'price'.*read_interactions"),
        ("user,item,year\n1,10,1999\n", "'year'.*read_interactions"),
        ("a,x,20260101\n", "20260101.*read_interactions"),
        ("a,x,1999\nb,x,2004\n", "reaches 2004.*rating=2.*read_interactions"),
        ("user_id,age,rating\n1,20,5\n", r"\['user_id', 'age', 'rating'\] is the item"),
        ("user,item,score,my_rating\na,x,8.7,3\n", "is the rating"),
        ("user,item,rating\nNULL,x,3\n", "line 2: the user is blank"),
        ('user,item,rating\na,"Weird Al,4\nb,Single 12",5\n', "line 2.*quotation mark"),
        ("city,item,rating\nHuế,X,5\n", "is the user"),
        ("user,item\na,x\n", "read_interactions"),
        ("a,Blade Runner 2049\nb,Toy Story 3\n", "read_interactions"),
        ("a,x\nb,y,3\nc,z,4\n", "line 1: found 2 cells"),
    ],
)
def test_a_column_is_never_taken_by_elimination(saved, text, message):
    with pytest.raises(ValueError, match=message):
        read_ratings(saved(text))


def test_a_line_above_a_table_with_no_header_is_reported(saved):
    with pytest.warns(UserWarning, match=r"passed over line 1, \['Lan'\]"):
        assert read_ratings(saved(lines("{},{},{}", "Lan\n"))).triples() == FOUR


@pytest.mark.parametrize(
    "header", ["user_id:token,item_id:token,rating:float", "Customer No,SKU,Stars (1-5)"]
)
def test_names_with_types_and_units(saved, header):
    assert read_ratings(saved(lines("{},{},{}", header + "\n"))).triples() == FOUR


def test_an_id_is_preferred_to_the_title_beside_it(saved):
    text = lines("{},{},film {n},{}", "userId,movieId,title,rating\n")
    assert read_ratings(saved(text)).triples() == FOUR


@pytest.mark.parametrize(
    ("cell", "missing"),
    [("-1", -1), ("-1.0", [99, -1]), ("NA", None), ("nan", None), ("skipped", "Skipped")],
)
def test_a_missing_rating_in_either_reader(saved, cell, missing):
    with pytest.warns(UserWarning, match="skipped 1"):
        ratings = read_ratings(saved(f"{CLEAN}Lan,Y,{cell}\n"), missing=missing)
    assert (ratings.triples(), ratings.scale, ratings.skipped) == (FOUR, (0, 5), 1)
    table = saved(SURVEY.replace("Lan,5,", f"Lan,5,{cell}"))
    assert read_rating_table(table, missing=missing).triples() == FOUR


@pytest.mark.parametrize("code", ["99", "-999", "99.0"])
def test_a_likely_code_for_missing_is_not_taken_for_stars(saved, code):
    long, wide = f"{CLEAN}Lan,Y,{code}\n", SURVEY.replace("Lan,5,", f"Lan,5,{code}")
    for read, text, line in (read_ratings, long, 6), (read_rating_table, wide, 3):
        with pytest.raises(ValueError, match=rf"line {line}.*0 to 5\..* pass missing=-?99"):
            read(saved(text))
        assert len(read(saved(text), scale=(-999, 100))) == 5
    assert len(read_ratings(saved(f"{CLEAN}Lan,Y,99\nMinh,X,70\n"))) == 6


def dated(later, earlier):
    return f'user,item,rating,date\n1,1,5,"{later}"\n1,1,2,"{earlier}"\n'


@pytest.mark.parametrize(
    "dates",
    [
        ("25/03/2024", "14/01/2020"),
        ("03/25/2024", "04/01/2020"),
        ("1.2.24", "13.1.24"),
        ("5/1/2024 1:00 PM", "5/1/2024 11:00 AM"),
        ("2024/01/05 9:00:00 SA GMT+7", "2024/01/05 12:30:00 SA GMT+7"),
        ("March 5, 2024", "7 Feb 2024 08:26:00"),
        ("05/01/2024", "06/02/2020"),  # either order of day and month gives one answer
    ],
)
def test_the_later_date_stands_however_it_is_written(saved, dates):
    warnings.filterwarnings("ignore", ".*replaced")
    assert read_ratings(saved(dated(*dates))).values.tolist() == [5]


def test_a_doubtful_date_is_an_error_only_where_it_matters(saved):
    warnings.filterwarnings("ignore", ".*replaced")
    path = saved(dated("01/02/2024", "02/01/2024"))
    with pytest.raises(ValueError, match=r"line 2: the date '01/02/2024'.*dayfirst="):
        read_ratings(path)
    assert [read_ratings(path, dayfirst=first).values[0] for first in (True, False)] == [5, 2]
    with pytest.raises(ValueError, match="line 3: the time 'yesterday'"):
        read_ratings(saved(dated("2024-01-01", "yesterday")))
    path = saved("user,item,rating,date\n1,1,5,01/02/2024\n")
    assert read_ratings(path).times is None
    with pytest.raises(ValueError, match="dayfirst="):
        read_ratings(path, time="date")


def test_a_log_adds_up_repeats_and_counts_what_it_leaves_out(saved):
    text = """CustomerID,StockCode,Quantity,InvoiceDate
7,A,6,2024-01-01
7,A,4,2024-01-03
7,A,-1,2024-01-09
,A,2,2024-01-01
NA,B,2,2024-01-01
8,B,0.1,2024-01-01
8,B,0.2,2024-01-01
8,B,-0.3,2024-01-02
9,A,1,2024-01-02
"""
    with pytest.warns(UserWarning) as caught:
        log = read_interactions(saved(text))
    assert [re.search(r"\d+ \w+", str(w.message))[0] for w in caught] == ["2 line", "1 pair"]
    assert (log.triples(), log.skipped, log.cancelled) == ([(7, "A", 9), (9, "A", 1)], 2, 1)
    assert (log.n_users, log.n_items, log.is_log) == (2, 1, True)
    assert log.times[0] - log.times[1] == 24 * 3600


@pytest.mark.parametrize(
    "text",
    [
        "user,item\na,x\nb,x\na,x\n",
        "a,x\nb,x\na,x\n",
        "a\tx\t2\nb\tx\t1\n",
        "a,x,20260101\nb,x,20260101\na,x,20260102\n",
        "user,item,played_at\na,x,1\nb,x,2\na,x,3\n",
        "user,item,Units Sold\na,x,5\nb,x,1\na,x,-3\n",
        "Mã khách hàng;Mã sản phẩm;Số lượng\na;x;2,0\nb;x;1\n",
    ],
)
def test_logs_as_people_save_them(saved, text):
    assert sorted(read_interactions(saved(text)).triples()) == [("a", "x", 2), ("b", "x", 1)]


def test_a_log_that_could_be_read_in_two_ways_asks(saved):
    path = saved("a,Blade Runner 2049\nb,Toy Story 3\n")
    with pytest.raises(ValueError, match="header=False"):
        read_interactions(path)
    assert read_interactions(path, header=False).item_ids == ["Blade Runner 2049", "Toy Story 3"]
    path = saved("user;item;quantity\na;x;1.250\nb;x;6\n")
    with pytest.raises(ValueError, match="decimal="):
        read_interactions(path)
    assert read_interactions(path, decimal=",").values.tolist() == [1250, 6]
    with pytest.raises(ValueError, match="amount="):
        read_interactions(saved("user,item,quantity,amount\na,x,2,19.5\n"))


def test_a_table_with_no_header_loses_nobody(saved):
    path = saved("Lan,5,\nHùng,2,3.5\nMinh,,0\n")
    with pytest.raises(ValueError, match="header=False"):
        read_rating_table(path)
    expected = [(user, " XY".index(item), stars) for user, item, stars in FOUR]
    assert sorted(read_rating_table(path, header=False).triples()) == expected
    assert sorted(read_rating_table(saved(SURVEY.replace("X,Y", "1,2"))).triples()) == expected


@pytest.mark.parametrize("label", ["Total", "Class average:", "Tổng cộng", "Std dev"])
def test_a_row_of_totals_is_nobody(saved, label):
    with pytest.warns(UserWarning, match=r"totals in line\(s\) \[5\]"):
        assert read_rating_table(saved(f"{SURVEY}{label},7,3.5\n")).triples() == FOUR


def test_titles_and_names_that_look_like_bookkeeping(saved):
    ratings = read_rating_table(saved("Name,Your Name,Time,Total Recall\nTòng,5,4,3\n"))
    assert ratings.item_ids == ["Time", "Total Recall", "Your Name"] and ratings.user_ids == [
        "Tòng"
    ]


def test_stars_and_labels_in_a_cell(saved):
    text = "name,X,Y\nHùng,★★☆☆☆,★★★½\nLan,5 - loved it,Haven't seen\nMinh,0 - chưa xem,0 stars\n"
    assert read_rating_table(saved(text)).triples() == FOUR
    with pytest.raises(ValueError, match="line 2: the rating '👍'"):
        read_rating_table(saved("name,X,Y\nLan,👍,4\n"))


@pytest.mark.parametrize(
    ("header", "first", "second", "people"),
    [
        ("Username,Nickname", "lan@example.org,Cat", "minh@example.org,Owl", ["Cat", "Owl"]),
        ("Name,Pick a nickname", "Lan,Cat", "Minh,", ["(row 2)", "Cat"]),
        ("Student ID,Email Address,Biệt danh", "1,a@b.vn,Cat", "2,c@d.vn,Owl", ["Cat", "Owl"]),
        ("Timestamp,Email Address", "1/2/2027,a@b.vn", "1/2/2027,c@d.vn", [1, 2]),
        ("Timestamp,Username", "1/2/2027,a@b.vn", "1/2/2027,A@b.vn", [1]),
        ("Name,Alias", "Lan,Cat", "Minh,Owl", ["Cat", "Owl"]),
        ("Timestamp,Comments", "1/2/2027,fun", "1/2/2027,long", [1, 2]),
        ("ID,Email,Name,Last modified time", "7,,,", "8,anonymous,,", [1, 2]),
    ],
)
def test_a_form_shows_the_nickname_and_nothing_else(saved, header, first, second, people):
    warnings.filterwarnings("ignore", ".*(not items|replaced)")
    ratings = read_rating_table(saved(f"{header},X,Y\n{first},5,\n{second},4,3\n"))
    assert (ratings.user_ids, ratings.item_ids) == (people, ["X", "Y"])


@pytest.mark.parametrize(
    ("read", "text"),
    [(read_ratings, CLEAN), (read_interactions, CLEAN), (read_rating_table, SURVEY)],
)
def test_a_reader_reports_progress(saved, read, text):
    calls = []
    read(saved(text), progress=lambda done, total: calls.append(done / total))
    assert calls[-1] == 1


def test_a_column_that_may_be_the_amount_is_named(saved):
    with pytest.warns(UserWarning, match=r"\['label'\] are not used.*amount="):
        read_interactions(saved("user,item_id,title,label\na,x,Up,0\n"))


def test_a_first_row_of_ratings_and_a_comment_is_no_header(saved):
    with pytest.raises(ValueError, match="header=False"):
        read_rating_table(saved("Lan,5,4,great\nMinh,4,,\n"))
