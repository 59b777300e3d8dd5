"""`tcexplore import`, `export` and `subset`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tcexplore.base.errors import InputError, NotFoundError, SettingsError
from tcexplore.base.shell import command_line, name_or_id
from tcexplore.cli import managing
from tcexplore.cli.terminal import (
    AsJson,
    CorpusName,
    Scheduler,
    clustered,
    expanded,
    note,
    print_json,
    shown_progress,
)

if TYPE_CHECKING:
    from tcexplore.mesh.search import HeadingSearch
    from tcexplore.workspace.importing.storing import ImportAccount

commands = typer.Typer()
commands.add_typer(managing.commands)


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    RIS = "ris"


@commands.command("import")
def import_(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Exports, gzipped or zipped too.")],
    corpus: Annotated[str, typer.Option(metavar="NAME", help="A new corpus, or one to add to.")],
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=COLUMN", help="Which column of a table holds a field: title=Headline."),
    ] = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Store the citations in files as a corpus."""
    from tcexplore.corpus.readers import UnknownColumnsError
    from tcexplore.workspace.home import Workspace
    from tcexplore.workspace.importing.storing import import_files

    columns = dict(map(_field_and_column, column)) if column else None
    try:
        with clustered(scheduler) as cluster, shown_progress() as progress:
            account = import_files(
                Workspace(), corpus, expanded(files), columns=columns, progress=progress, cluster=cluster
            )
    except UnknownColumnsError as error:
        raise InputError(f"{error} Choose with --column title=NAME --column abstract=NAME.") from error
    print_account(account, as_json)
    if account.completable:
        command = command_line("complete", name_or_id(account.name, account.corpus))
        note(f"PubMed may have what {account.completable:,} of the corpus's papers lack. Run: {command}")


@commands.command()
def export(
    corpus: CorpusName,
    file_format: Annotated[
        Format | None, typer.Option("--format", help="Default: by the ending of --output, else jsonl.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", dir_okay=False, help="Default: standard output."),
    ] = None,
) -> None:
    """Write a corpus as JSON Lines, CSV or RIS."""
    from tcexplore.corpus.exports import FORMATS, export_corpus
    from tcexplore.storage.files import replacing
    from tcexplore.workspace.corpora.opening import find_corpus, open_corpus
    from tcexplore.workspace.home import Workspace

    ending = output.suffix[1:].lower() if output else ""
    if not file_format and ending in ("xls", "xlsx"):
        raise SettingsError("tcexplore writes no workbooks. End the name in .csv, which Excel opens.")
    chosen = file_format or (ending if ending in FORMATS else Format.JSONL)
    with shown_progress() as progress:
        stored = open_corpus(find_corpus(Workspace(), corpus, progress))
        if output:
            with replacing(output) as draft, draft.open("wb") as file:
                export_corpus(stored, chosen, file, progress)
            return
    export_corpus(stored, chosen, sys.stdout.buffer)
    sys.stdout.buffer.flush()


@commands.command()
def subset(
    source: CorpusName,
    corpus: Annotated[str, typer.Option(metavar="NAME", help="What to call the new corpus.")],
    from_year: Annotated[int | None, typer.Option(min=1, max=9999, metavar="YEAR")] = None,
    to_year: Annotated[int | None, typer.Option(min=1, max=9999, metavar="YEAR")] = None,
    journal: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Its whole name.")] = None,
    words: Annotated[list[str] | None, typer.Option(help="All of them, in title or abstract.")] = None,
    heading: Annotated[list[str] | None, typer.Option(help="A MeSH heading and all below it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Store some of a corpus's papers as a new corpus.

    A paper has to meet every option. Repeat an option to accept any of its values.
    """
    from tcexplore.corpus.selection import Criteria
    from tcexplore.explore.headings import heading_search
    from tcexplore.workspace.corpora.opening import find_corpus, open_corpus
    from tcexplore.workspace.corpora.subsets import make_subcorpus
    from tcexplore.workspace.home import Workspace
    from tcexplore.workspace.managing.stored import corpus_summary, describe_source

    workspace = Workspace()
    with shown_progress() as progress:
        whole = find_corpus(workspace, source, progress)
        ids = _heading_ids(heading_search(open_corpus(whole), workspace.mesh()), heading) if heading else []
        criteria = Criteria(from_year, to_year, journal or (), words or (), ids)
        summary = corpus_summary(workspace, make_subcorpus(workspace, whole, corpus, criteria, progress))
    if as_json:
        print_json(summary)
    else:
        origin = describe_source(summary["sources"][0])
        typer.echo(f"{origin}: {summary['records']:,}, stored as “{summary['name']}”.")


def print_account(account: "ImportAccount", as_json: bool) -> None:
    if as_json:
        print_json(account.as_json())
    else:
        typer.echo(account.headline())
        for number, label in account.figures():
            typer.echo(f"{number:>11}  {label}")
    for remark in account.remarks():
        note(remark)


def _field_and_column(option: str) -> tuple[str, str]:
    field, equals, column = option.partition("=")
    if not equals:
        raise SettingsError(f"Write --column as FIELD=COLUMN, such as title={option}.")
    return field.strip().lower(), column.strip()


def _heading_ids(search: "HeadingSearch", texts: list[str]) -> list[str]:
    """A near match would quietly make the wrong corpus, so it is only suggested."""
    ids = []
    for text in texts:
        matches = search.find(text, limit=5)
        if not matches or not matches[0].exact:
            nearest = "; ".join(match.name for match in matches)
            advice = f"The nearest are: {nearest}." if matches else "Check its spelling."
            raise NotFoundError(f"No MeSH heading is called “{text}”. {advice}")
        ids.append(matches[0].ui)
    return ids
