"""CSV as spreadsheets save it. Documents, corpora and watchlists are all read with these parts."""

import csv
import re
from collections.abc import Iterable, Iterator

DELIMITERS = ",;\t|"
HEADER_WITHIN = 20
# A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]")


class BrokenQuoting(Exception):
    def __init__(self, line: int, cause: object) -> None:
        super().__init__(cause)
        self.line = line


def header_cells(line: str, delimiter: str) -> list[str]:
    rows = csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip("\ufeff").strip() for row in rows for cell in row]


def read_rows(
    lines: Iterable[str], header_line: int, delimiter: str, header: list[str], strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """The rows after a header, with their line numbers, but no blank rows or repeated headers."""
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    number, names = header_line + 1, [name.casefold() for name in header]
    try:
        for row in rows:
            cells = [cell.strip("\ufeff").strip() for cell in row]
            if any(cells) and [cell[:1000].casefold() for cell in cells] != names:
                yield number, cells
            number = header_line + rows.line_num + 1
    except csv.Error as error:
        raise BrokenQuoting(number, error) from None


def escape_formula(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescape_formula(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
