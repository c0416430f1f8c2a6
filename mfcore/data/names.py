"""What a column's name says that it holds, in English or Vietnamese."""

import re
import unicodedata
from collections.abc import Sequence

# Patterns, as `simplify` spells them. A user or item may also start with "mã" or end with "id".
_NAMES = {
    "user": "user uid customer client buyer visitor viewer listener rater person student reviewer "
    "member name fullname yourname username nickname "
    "nguoidung khachhang sinhvien hoten hovaten ten",
    "item": "item iid movie film product title movietitle book isbn asin sku stock article song "
    "track artist album video game anime sanpham phim tenphim tensanpham sach baihat",
    "rating": "(my|your|user|book|review)?(rating|score) ratings star stars rate "
    "danhgia diem sao sosao",
    "amount": "amount (quantity|qty|units)(ordered|sold)? count plays playcount clicks clicked "
    "views purchases weight soluong solan",
    "time": "timestamp ts datetime (rated|created|updated|played|viewed|purchased)(at|on) "
    "eventtime invoicedate orderdate date time dauthoigian thoigian ngay",
}
# What happened, and when. Not "release date" or "birth date", nor "playtime", which is how long.
_WHAT = "event|action|order|invoice|purchase|transaction|trans|txn|sales?|rating|review|click|visit"
_DONE = "(rat|review|creat|updat|add|play|view|watch|listen|click|purchas|order)ed"
_OTHER_TIMES = (
    f"(unix)?({_WHAT}|{_DONE}|create|unix)(date|dt|time|datetime|timestamp|ts|at|on)(utc|ms)?"
    "|(date|time|datetime|timestamp|created)(utc|ms)"
    f"|(play|view|watch|listen)(date|datetime|timestamp)|date(of)?({_WHAT}|{_DONE})"
    "|(ngay|ngaygio|thoigian|thoidiem)(mua|ban|dat|tao|giaodich|hoadon|danhgia)?(hang|don)?|ngayxem"
)
_ID = "id|code|no|number"


def simplify(name: str) -> str:
    """'Mã khách hàng' as 'makhachhang': lower case, no accents, only letters and digits."""
    letters = unicodedata.normalize("NFD", name.casefold().replace("đ", "d"))
    return "".join(filter(str.isalnum, letters))


def columns_for(role: str, header: Sequence[str]) -> list[int]:
    """The columns whose name says that they hold the user, item, rating, amount or time.

    Where an id stands beside a name, as `movieId` does beside `title`, only the id counts.
    """
    words = "|".join(_NAMES[role].split())
    names = [simplify(_without_type(name)) for name in header]
    ids = [n for n, name in enumerate(names) if re.fullmatch(f"ma({words})|({words})({_ID})", name)]
    plain = [n for n, name in enumerate(names) if re.fullmatch(words, name)]
    if role == "time":  # of "date" and "time", the date says more
        others = [n for n, name in enumerate(names) if re.fullmatch(_OTHER_TIMES, name)]
        return sorted(dict.fromkeys(plain + others), key=lambda n: names[n] in ("time", "thoigian"))
    return (ids or plain) if role in ("user", "item") else plain


def _without_type(name: str) -> str:
    """'user_id:token' as 'user_id', and 'Rating (1-5)' as 'Rating'."""
    return re.sub(r":(token|float)$|\(.*\)$", "", name.strip())
