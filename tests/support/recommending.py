"""One ensemble for all tests, and documents to upload."""

import io
import zipfile
from functools import cache
from xml.sax.saxutils import escape

from tcexplore.corpus.record import Record
from tcexplore.mesh.table import builtin_mesh
from tcexplore.recommend.answers import fit_scorer, recommend_many
from tcexplore.recommend.inputs import Submission
from tcexplore.recommend.registry import Labels
from tcexplore.workspace.models.opening import open_model
from tcexplore.workspace.recommending.ensembles import ensemble_store

COVID_TEXT = "COVID-19 and the influenza vaccine\nAntibody in serum was measured in an outbreak of COVID-19."


@cache
def small_ensemble(model):
    return fit_scorer(model, builtin_mesh(), "ensemble")


def store_ensemble(workspace, model):
    """Give the workspace's copy of "small" its ensemble, and return that copy."""
    copy = open_model(workspace, workspace.models.find("small"))
    if not (store := ensemble_store(copy, Labels.HEADINGS)).exists():
        with store.draft() as draft:
            small_ensemble(model).save(draft)
    return copy


def answer_for(scorer, text, count=None, **fields):
    return next(recommend_many(scorer, [Submission("1", Record(abstract=text, **fields))], count, 20))


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def docx(*paragraphs):
    """Each paragraph's first word is a tracked insertion, and follows a tracked deletion."""
    template = (
        "<w:p><w:del><w:r><w:delText>struck</w:delText></w:r></w:del><w:ins><w:r><w:t>{}</w:t></w:r></w:ins>"
        "<w:r><w:t>{}{}</w:t></w:r></w:p>"
    )
    body = "".join(template.format(*escape(paragraph).partition(" ")) for paragraph in paragraphs)
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document})


def pdf(*lines):
    """With no lines, a page that has only a picture of a box, as a scan has."""
    drawing = "BT /F1 9 Tf 12 TL 40 800 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
    drawing = drawing if lines else "10 10 500 700 re f"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F1 "
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >>",
        f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
    ]
    content, table = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, body in enumerate(objects, start=1):
        table += f"{len(content):010d} 00000 n \n"
        content += f"{number} 0 obj\n{body}\nendobj\n"
    return f"{content}{table}trailer\n<< /Size 5 /Root 1 0 R >>\nstartxref\n{len(content)}\n%%EOF\n".encode()
