"""What the judge says about one answer."""

from typing import Literal, NamedTuple

from mfcourse.checking.calling import Reply


class Verdict(NamedTuple):
    """`share` of the points is earned; `flag` asks for the instructor's eye."""

    status: Literal["correct", "scored", "wrong", "not attempted", "written"]
    message: str = ""
    share: float = 0.0
    mistake: str = ""
    flag: str = ""


def refusal(reply: Reply) -> Verdict | None:
    """The verdict for a reply that ends the judging at once, if it is one."""
    if reply.kind == "missing":
        return Verdict("not attempted", reply.value or "")
    if reply.kind == "forbidden":
        return Verdict(
            "wrong",
            f"Your answer calls {reply.value}, which does the work that this question asks of "
            "you. It would earn nothing and be flagged. Compare with it in another cell instead.",
            flag=f"calls {reply.value}",
        )
    if reply.kind == "stopped":
        return Verdict("wrong", f"Your answer {reply.value}.")
    return None
