"""Run the benchmarks, us and each peer in turn. Needs the `peers` group, and Linux."""

import argparse
from importlib import import_module
from pathlib import Path

from benchmarks.inputs import OWN_LOGS

# Always in this order. The classroom runs while no peer is in memory, and `implicit` runs last:
# once it has started its threads, a forked cmfrec hangs.
SECTIONS = {
    **dict.fromkeys(["lessons", "demos", "checks", "grade"], "classroom"),
    **dict.fromkeys(["loop", "sgd", "floor", "accuracy", "als", "bayes"], "fitting"),
    **dict.fromkeys(["published", "scaling"], "fitting"),
    **dict.fromkeys(["predict", "rest", "cutting"], "serving"),
    **dict.fromkeys(["events", "next_item", "again", "new_items"], "time_and_text"),
    **dict.fromkeys(["genres", "judging", "top_ten", "weighted", "defaults"], "lists"),
    **dict.fromkeys(["lists", "future"], "lists"),
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default all")
    parser.add_argument("--seed", type=int, default=2027, help="for the generated data and splits")
    parser.add_argument("--log", type=Path, nargs="+", default=[], help="more logs for the lists")
    arguments = parser.parse_args()
    OWN_LOGS.extend(arguments.log)
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section is called {unknown.pop()!r}: choose from {', '.join(SECTIONS)}")
    for name in [name for name in SECTIONS if name in (arguments.sections or SECTIONS)]:
        section = getattr(import_module(f"benchmarks.{SECTIONS[name]}"), name)
        print(f"\n{name}: {section.__doc__}")
        section(arguments.seed)


if __name__ == "__main__":
    main()
