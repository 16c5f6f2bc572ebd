"""Print who needs the instructor's attention, under a heading for each cause."""

from autograder.commands.summary import printable


def print_lists(lists: dict[str, list[str]]) -> None:
    for heading, lines in lists.items():
        if lines:
            print(f"{heading} ({len(lines)}):", *(f"  {printable(x)}" for x in lines), sep="\n")
