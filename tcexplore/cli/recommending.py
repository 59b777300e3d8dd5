"""`tcexplore recommend`, `tcexplore index` and `tcexplore audit`."""

import sys
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tcexplore.base.errors import InputError
from tcexplore.cli.terminal import (
    AsJson,
    CorpusName,
    ModelName,
    Scheduler,
    clustered,
    note,
    one_file,
    opened_model,
    print_json,
    shown_progress,
)
from tcexplore.recommend.registry import DEFAULT_METHOD, METHODS, USUAL_COUNT, Labels, find_method

if TYPE_CHECKING:
    from tcexplore.recommend.answers import Recommendation

commands = typer.Typer()
_CAUTIONS_SHOWN = 3


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    CSV = "csv"
    RIS = "ris"
    KEYWORDS = "keywords"
    QUERY = "query"


@commands.command()
def recommend(
    model: ModelName,
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            callback=one_file,
            help="One abstract as text, PDF or docx; a list of PMIDs; an export; or a zip of these.",
        ),
    ],
    top: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="How many headings each record gets. Default: the ensemble chooses for each text, and other "
            f"methods give {USUAL_COUNT}.",
        ),
    ] = None,
    method: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help=f"One of {', '.join(METHODS)}. A method that the model does not hold first learns from the "
            "model's papers.",
        ),
    ] = DEFAULT_METHOD,
    labels: Annotated[
        Labels, typer.Option(help="All of MeSH, or the first level of its tree.")
    ] = Labels.HEADINGS,
    output: Annotated[Format, typer.Option("--format")] = Format.TEXT,
    scheduler: Scheduler = None,
) -> None:
    """Recommend MeSH headings for each record of FILE."""
    find_method(method)

    from tcexplore.recommend.exports import FORMATS
    from tcexplore.recommend.inputs import read_submissions
    from tcexplore.workspace.home import Workspace
    from tcexplore.workspace.pubmed.pmids import with_texts
    from tcexplore.workspace.recommending.recommender import Recommender
    from tcexplore.workspace.training.models import find_model

    workspace = Workspace()
    submissions = with_texts(workspace, read_submissions(file, workspace.mesh(), file.name))
    # A file that cannot be used at all should not wait for a model to be trained.
    first = list(islice(submissions, 2))
    if len(first) == 1 and first[0].problem:
        raise InputError(first[0].problem)
    remarks = _Remarks()
    with clustered(scheduler) as cluster:
        with shown_progress() as progress:
            recommender = Recommender(
                workspace, find_model(workspace, model, progress), method, labels, progress=progress
            )
        for limit in recommender.scorer.limits_:
            note(limit)
        if top and (known := len(recommender.scorer.space_)) < top:
            note(f"This model knows only {known} {labels}, so that is how many each record gets.")
        answers = recommender.for_submissions(chain(first, submissions), top, cluster=cluster)
        for text in FORMATS[output](map(remarks.make, answers), workspace.mesh()):
            sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
    if remarks.cautions > _CAUTIONS_SHOWN:
        note(f"{remarks.cautions:,} of {remarks.answered:,} records have a remark of this kind.")
    if not remarks.answered:
        raise typer.Exit(1)


class _Remarks:
    """Reports every problem, and the first few cautions."""

    answered = cautions = 0

    def make(self, answer: "Recommendation") -> "Recommendation":
        self.answered += not answer.problem
        if answer.problem:
            note(f"{answer.submission.id}: {answer.problem}")
        elif remark := f"{answer.submission.note} {answer.caution}".strip():
            self.cautions += 1
            if self.cautions <= _CAUTIONS_SHOWN:
                note(f"{answer.submission.id}: {remark}")
        return answer


@commands.command()
def index(
    model: ModelName,
    corpus: CorpusName,
    name: Annotated[str, typer.Option("--as", metavar="NAME", help="What to call the new corpus.")],
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Copy a corpus, giving its unindexed papers predicted headings that are marked as such."""
    from tcexplore.workspace.corpora.opening import corpus_counts, find_corpus
    from tcexplore.workspace.home import Workspace
    from tcexplore.workspace.indexing.predicting import index_corpus
    from tcexplore.workspace.training.models import find_model

    workspace = Workspace()
    with clustered(scheduler) as cluster, shown_progress() as progress:
        source = find_corpus(workspace, corpus, progress)
        entry = index_corpus(
            workspace, find_model(workspace, model, progress), source, name, progress, cluster
        )
    counts = corpus_counts(entry)
    if as_json:
        print_json({key: counts[key] for key in ("records", "with_mesh", "predicted")})
    else:
        typer.echo(
            f"Stored “{entry.name}”: {counts['predicted']:,} of its {counts['records']:,} papers have "
            f"predicted headings, and {counts['records'] - counts['with_mesh']:,} have none for lack of "
            "usable text. Train a model on it to explore it by heading."
        )


@commands.command()
def audit(
    model: ModelName,
    corpus: CorpusName,
    top: Annotated[int, typer.Option(min=1, help="How many papers to list.")] = 20,
    as_json: AsJson = False,
) -> None:
    """List the indexed papers whose headings differ most from the recommended ones."""
    from tcexplore.recommend.audit import Verdict, disagreement_table, largest_disagreements
    from tcexplore.workspace.corpora.opening import find_corpus, open_corpus
    from tcexplore.workspace.indexing.predicting import find_audit

    workspace, trained = opened_model(model)
    with shown_progress() as progress:
        entry = find_corpus(workspace, corpus, progress)
        audited = find_audit(workspace, trained, entry, progress)
    table = disagreement_table(audited, largest_disagreements(audited)[:top], open_corpus(entry))
    papers = table[["paper", "title", "agreement", *Verdict]].to_dict("records")
    if as_json:
        print_json(papers)
        return
    for paper in papers:
        typer.echo(f"{paper['paper']}  agreement {paper['agreement']:.2f}  {paper['title']}")
        for verdict in Verdict:
            typer.echo(f"  {verdict + ':':<8}{'; '.join(paper[verdict])}".rstrip())
