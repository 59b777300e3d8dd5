"""What keeps a small file from taking minutes or gigabytes to read. docs/formats.md states each limit."""

from dataclasses import dataclass

# The papers with the most authors, some 15,000, have a third as many elements.
MAX_RECORD_PARTS = 500_000
# Excel's own limits.
MAX_COLUMNS, MAX_SHEET_ROWS = 16_384, 1_048_576
MAX_ARCHIVE_FILES = 20_000
MAX_SKIPPED_IN_A_ROW = 100_000
# Excel may save all the empty rows of a sheet, and they have to fit.
FREE_LINES, LINES_PER_RECORD = 2_000_000, 1_000
# A real workbook has about one tag for each byte of its packed size.
FREE_OFFICE_TAGS, OFFICE_TAGS_PER_BYTE = 1_000_000, 10


@dataclass(slots=True)
class Counts:
    """What has been read of one file so far, with everything that is packed inside it."""

    files: int = 0
    lines: int = 0
    records: int = 0
