"""Run the benchmarks, us and each peer in turn. Needs the `peers` group, and Linux."""

import argparse

from benchmarks import classroom, fitting, serving

SECTIONS = {
    section.__name__: section
    for section in (
        fitting.loop,
        fitting.sgd,
        fitting.accuracy,
        fitting.als,
        fitting.textbook,
        fitting.scaling,
        serving.predict,
        serving.rest,
        classroom.lessons,
        classroom.demos,
        classroom.checks,
        classroom.grade,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default all")
    parser.add_argument("--seed", type=int, default=2027, help="for the generated data and splits")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section is called {unknown.pop()!r}: choose from {', '.join(SECTIONS)}")
    for name in arguments.sections or SECTIONS:
        print(f"\n{name}: {SECTIONS[name].__doc__}")
        SECTIONS[name](arguments.seed)


if __name__ == "__main__":
    main()
