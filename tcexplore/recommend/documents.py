"""The text of a PDF or a Word file."""

import io
import logging
import zipfile
import zlib
from itertools import islice

from lxml import etree

from tcexplore.files.inline_markup import text_of_runs
from tcexplore.files.unpack import MAX_RECORD_BYTES, PlainFile
from tcexplore.files.xml_stream import Element

# The abstract is at the front, though a submitted manuscript may have a cover sheet and a title page.
_PAGES_READ = 5
_FEWEST_LETTERS = 20
_WORD_BODY = "word/document.xml"
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_IN_WORD_TEXT = {f"{_WORD}t": "", f"{_WORD}tab": " ", f"{_WORD}br": "\n", f"{_WORD}noBreakHyphen": "-"}

# It reports each flaw that it works around, which is nothing that a user could act on.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def is_pdf(file: PlainFile) -> bool:
    return file.head.lstrip().startswith(b"%PDF")


def is_word_document(file: PlainFile) -> bool:
    if not file.is_office_document:
        return False
    with zipfile.ZipFile(file.stream) as archive:
        names = archive.namelist()
    file.stream.seek(0)
    return _WORD_BODY in names


def pdf_text(file: PlainFile) -> str:
    # pypdf is slow to import, and most files are no PDF.
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError, PyPdfError

    try:
        pages = PdfReader(io.BytesIO(file.stream.read())).pages
        text = "\n".join(page.extract_text() for page in islice(pages, _PAGES_READ))
    except (FileNotDecryptedError, DependencyError) as error:
        raise file.error("the PDF is locked. Save an unlocked copy, or paste its abstract.") from error
    except (PyPdfError, LookupError, TypeError, ValueError, AttributeError, RuntimeError) as error:
        raise file.error("the PDF is damaged. Download it again, or paste its abstract.") from error
    if sum(map(str.isalpha, text)) < _FEWEST_LETTERS:
        raise file.error(
            "this PDF has no text, so it is probably a scan. Run text recognition (OCR) on it, or paste its "
            "abstract."
        )
    return text


def word_text(file: PlainFile) -> str:
    """The text of a Word file, with tracked changes accepted."""
    try:
        with zipfile.ZipFile(file.stream) as archive, archive.open(_WORD_BODY) as body:
            if archive.getinfo(_WORD_BODY).file_size > MAX_RECORD_BYTES:
                raise file.error(
                    f"its text is larger than the limit of {MAX_RECORD_BYTES >> 20} MB. Paste its abstract."
                )
            document = etree.parse(body, etree.XMLParser(resolve_entities=False))
    except (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError) as error:
        raise file.error("the Word file is damaged. Save it again, or paste its abstract.") from error
    paragraphs = (
        text_of_runs(map(_run, paragraph.iter(*_IN_WORD_TEXT))) for paragraph in document.iter(f"{_WORD}p")
    )
    if not (text := "\n\n".join(paragraphs).strip()):
        raise file.error("the Word file has no text. Paste the abstract instead.")
    return text


def _run(part: Element) -> tuple[str, str | None]:
    alignment = part.getparent().find(f"{_WORD}rPr/{_WORD}vertAlign")
    return part.text or _IN_WORD_TEXT[part.tag], None if alignment is None else alignment.get(f"{_WORD}val")
