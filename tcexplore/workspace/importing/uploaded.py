"""Importing files that a browser sent: a first look at each, and the job that stores them."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from tcexplore.base.errors import InputError
from tcexplore.base.progress import Progress
from tcexplore.base.wording import counted
from tcexplore.corpus.readers import UnknownColumnsError, read_file
from tcexplore.corpus.readers.columns import ESSENTIAL_FIELDS, match_columns
from tcexplore.corpus.record import Record
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.importing.account import ImportAccount
from tcexplore.workspace.importing.sources import NamedFile, refuse_model_file
from tcexplore.workspace.importing.storing import Destination, destination, destination_name, import_files
from tcexplore.workspace.jobs.control import Job
from tcexplore.workspace.jobs.uploads import UploadRequest, start_upload_job

_RECORDS_TO_SEE = 20
_SHORTEST_ABSTRACT = 200


@dataclass(frozen=True)
class Upload:
    """`columns` says which column of a table holds which field."""

    name: str
    content: bytes
    columns: Mapping[str, str]


@dataclass(frozen=True)
class Preview:
    """`header` and `rows` hold the columns that are open to choice, and `recognised` the field of each.

    Unless the user `must_choose`, only the abstract is in question.
    """

    problem: str = ""
    must_choose: bool = False
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    recognised: Mapping[str, int] = field(default_factory=dict)

    def is_importable(self, columns: Mapping[str, str]) -> bool:
        return not self.problem and not (self.must_choose and ESSENTIAL_FIELDS.isdisjoint(columns))


@dataclass(frozen=True)
class ImportUploads(UploadRequest[ImportAccount]):
    corpus: Destination
    names: list[str]
    columns: list[dict[str, str]]

    def title(self, workspace: Workspace) -> str:
        what = self.names[0] if len(self.names) == 1 else counted(len(self.names), "file")
        return f"Importing {what} into “{destination_name(workspace, self.corpus)}”"

    def run(self, workspace: Workspace, progress: Progress) -> ImportAccount:
        with self.uploaded(workspace) as paths:
            files = list(map(NamedFile, paths, self.names, self.columns))
            return import_files(workspace, self.corpus, files, progress=progress)


def start_import(workspace: Workspace, corpus: Destination, uploads: Sequence[Upload]) -> Job[ImportAccount]:
    names, columns = [one.name for one in uploads], [dict(one.columns) for one in uploads]
    request = ImportUploads(destination(workspace, corpus), names, columns)
    return start_upload_job(workspace, request, [one.content for one in uploads])


def preview_file(workspace: Workspace, name: str, content: bytes) -> Preview:
    """What the file's first records show: a fault, columns to choose, or nothing to ask."""
    items = read_file(io.BytesIO(content), workspace.mesh(), name=name)
    try:
        refuse_model_file(content, name)
        records = list(islice((item for item in items if isinstance(item, Record)), _RECORDS_TO_SEE))
    except UnknownColumnsError as error:
        return Preview("", True, error.header, error.rows, match_columns(error.header, {}))
    except InputError as error:
        return Preview(problem=str(error))
    if any(record.abstract for record in records):
        return Preview()
    # The titles were recognised, but abstracts may lie in a column of another name.
    cells = (cell for record in records for cell in record.extra.items())
    header = list(dict.fromkeys(column for column, text in cells if len(text) >= _SHORTEST_ABSTRACT))
    rows = [[record.extra.get(column, "") for column in header] for record in records]
    return Preview("", False, header, rows, match_columns(header, {}))
