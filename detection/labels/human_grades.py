"""The grades that people gave to boards, from their spreadsheet."""

from detection.errors import InputError
from detection.sheets import read_sheet

_COLUMNS = {
    "board": ("board", "board name", "board id", "board no", "board number", "image", "file", "file name", "image name",
              "image file", "piece", "name", "id"),
    "grade": ("grade", "human grade", "manual grade", "grader's grade", "visual grade", "quality", "class"),
}  # fmt: skip


def read_human_grades(data: bytes, file_name: str) -> dict[str, str]:
    """Each board's or image's name, as typed, and its grade. A row without a grade is a board not yet graded."""
    grades: dict[str, str] = {}
    first_lines: dict[str, int] = {}
    for row in read_sheet(data, file_name, _COLUMNS, required=_COLUMNS):
        board, grade = row.text("board"), row.text("grade")
        if not grade:
            continue
        if not board:
            raise row.fault(f"grade {grade} has no board. Name the board, or remove the row.")
        first_line = first_lines.setdefault(board, row.line)
        if grades.setdefault(board, grade).casefold() != grade.casefold():
            raise row.fault(f"{board} has grade {grade}, but {grades[board]} on line {first_line}. Keep one.")
    if not grades:
        raise InputError(f"{file_name} has no grades under its headings.")
    return grades
