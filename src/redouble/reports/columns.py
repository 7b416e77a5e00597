"""Tables of plain text, with their columns aligned."""

from collections.abc import Sequence


def aligned(rows: Sequence[Sequence[str]], alignments: str) -> list[str]:
    """One line for each row. `alignments` has `<` (left) or `>` (right) for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    template = "  ".join(
        f"{{:{align}{width or ''}}}" for align, width in zip(alignments, widths, strict=True)
    )
    return [template.format(*row).rstrip() for row in rows]


def indented_table(rows: Sequence[Sequence[str]], alignments: str) -> str:
    """The aligned rows as text that stands under a heading."""
    return "".join(f"  {line}".rstrip() + "\n" for line in aligned(rows, alignments))
