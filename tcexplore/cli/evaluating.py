"""`tcexplore evaluate`, `tcexplore evaluations` and `tcexplore diagnose`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tcexplore.base.parallel import Runner
from tcexplore.cli.terminal import (
    AsJson,
    CorpusName,
    ModelName,
    Scheduler,
    clustered,
    note,
    print_json,
    shown_progress,
)
from tcexplore.evaluate.parallel import on_threads
from tcexplore.evaluate.settings import EvaluationSettings, SplitBy, whole_numbers
from tcexplore.recommend.registry import METHODS, Labels

if TYPE_CHECKING:
    from tcexplore.evaluate.results import MethodResult
    from tcexplore.workspace.evaluating.runs import Run

commands = typer.Typer()
_DEFAULTS = EvaluationSettings()

Threads = Annotated[
    int | None, typer.Option(help="Trainings run side by side. Changes the speed, never the result.")
]
RecordFile = Annotated[
    Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write the methods record to this file.")
]


@commands.command()
def evaluate(
    corpus: CorpusName,
    labels: Annotated[
        Labels, typer.Option(help="The first level of the MeSH tree, as in the paper, or all of MeSH.")
    ] = _DEFAULTS.labels,
    folds: Annotated[int, typer.Option(help="How many folds a random split has.")] = _DEFAULTS.folds,
    methods: Annotated[
        str | None,
        typer.Option(metavar="A,B", help=f"Any of {', '.join(METHODS)}. Default: all but the ensemble."),
    ] = None,
    topics: Annotated[
        str, typer.Option(metavar="N,N", help="Numbers of topics to try side by side, such as 300,600.")
    ] = str(_DEFAULTS.topics[0]),
    sweeps: Annotated[int, typer.Option(help="For both presets. The paper used 1500.")] = _DEFAULTS.sweeps,
    split: Annotated[
        SplitBy, typer.Option(help="By year: train on older papers and test on the newest.")
    ] = _DEFAULTS.split,
    test_from: Annotated[
        int | None, typer.Option(metavar="YEAR", help="The first year tested. Default: about a fifth.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same scores.")] = _DEFAULTS.seed,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="What to call the run.")] = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    record: RecordFile = None,
    as_json: AsJson = False,
) -> None:
    """Measure how well each method recommends a corpus's own MeSH headings. The run is stored."""
    settings = EvaluationSettings(
        labels=labels,
        methods=_DEFAULTS.methods if methods is None else tuple(methods.replace(",", " ").split()),
        topics=whole_numbers(topics, "--topics"),
        sweeps=sweeps,
        split=split,
        folds=folds,
        test_from=test_from,
        seed=seed,
    )

    from tcexplore.workspace.evaluating.running import run_evaluation
    from tcexplore.workspace.evaluating.runs import open_run
    from tcexplore.workspace.home import Workspace

    workspace = Workspace()
    with _runner(threads, scheduler) as runner, shown_progress() as progress:
        entry = run_evaluation(
            workspace,
            corpus,
            settings,
            name=name,
            runner=runner,
            progress=progress,
            on_result=_announce,
        )
    note(f"Stored as “{entry.name}”.")
    _report(open_run(workspace, entry), record, as_json)


@commands.command("evaluations")
def stored_evaluations(
    run: Annotated[
        str | None, typer.Argument(metavar="[RUN]", help="A stored run. Default: list all.")
    ] = None,
    delete: Annotated[bool, typer.Option("--delete", help="Delete RUN.")] = False,
    finish: Annotated[
        bool, typer.Option("--finish", help="Add the methods that RUN did not finish.")
    ] = False,
    scheduler: Scheduler = None,
    record: RecordFile = None,
    as_json: AsJson = False,
) -> None:
    """List the stored evaluations, or show one again."""
    from tcexplore.workspace.evaluating.running import finish_evaluation
    from tcexplore.workspace.evaluating.runs import evaluations, newest_first, open_run
    from tcexplore.workspace.home import Workspace

    workspace = Workspace()
    shelf = evaluations(workspace)
    if run is not None and delete:
        shelf.delete(entry := shelf.find(run))
        typer.echo(f"Deleted “{entry.name}”.")
    elif run is not None:
        if finish:
            with _runner(None, scheduler) as runner, shown_progress() as progress:
                finish_evaluation(
                    workspace, shelf.find(run), runner=runner, progress=progress, on_result=_announce
                )
        _report(open_run(workspace, shelf.find(run)), record, as_json)
    elif delete or finish or record:
        raise typer.BadParameter("Name the run.", param_hint="RUN")
    elif as_json:
        print_json([{"id": entry.id, "name": entry.name} for entry in newest_first(workspace)])
    else:
        typer.echo(
            "\n".join(entry.name for entry in newest_first(workspace)) or "No evaluation is stored yet."
        )


@commands.command()
def diagnose(
    model: ModelName,
    held_out: Annotated[
        bool, typer.Option("--held-out", help="Train again with papers held aside, for perplexity.")
    ] = False,
    topics: Annotated[
        str | None, typer.Option(metavar="N,N", help="Do the same for these numbers of topics.")
    ] = None,
    seeds: Annotated[int, typer.Option(help="Train again with this many other seeds, for stability.")] = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Check a model: its fit, coherence and exclusivity, and whatever the options add. Results are kept."""
    counts = () if topics is None else whole_numbers(topics, "--topics")

    from tcexplore.cli.evaluation_reports import diagnosis_json, diagnosis_text
    from tcexplore.workspace.diagnosing import trials as diagnostics
    from tcexplore.workspace.home import Workspace
    from tcexplore.workspace.models.opening import open_model
    from tcexplore.workspace.training.models import find_model

    workspace = Workspace()
    with _runner(threads, scheduler) as runner, shown_progress() as progress:
        entry = find_model(workspace, model, progress)
        trained = open_model(workspace, entry)
        wanted = {*counts, trained.n_topics} if counts or held_out else set()
        diagnostics.diagnose(workspace, entry, [*wanted], seeds, runner=runner, progress=progress)
    findings = diagnosis_json(trained, diagnostics.stored_diagnostics(workspace, entry))
    if as_json:
        print_json(findings)
    else:
        typer.echo(diagnosis_text(findings))


@contextmanager
def _runner(threads: int | None, scheduler: str | None) -> Iterator[Runner]:
    with clustered(scheduler) as cluster:
        yield cluster.run if cluster else on_threads(threads)


def _announce(result: "MethodResult") -> None:
    note(f"{result.title}: F2 {result.curve()['f2'].max():.3f} at {result.best_cutoff} labels.")


def _report(run: "Run", record: Path | None, as_json: bool) -> None:
    from tcexplore.cli.evaluation_reports import run_json, run_text
    from tcexplore.storage.files import replacing
    from tcexplore.workspace.evaluating.methods_record import methods_record

    for caveat in run.caveats:
        note(caveat)
    if run.unfinished:
        note(
            f"Not finished: {'; '.join(run.unfinished)}. Add them with `tcexplore evaluations RUN --finish`."
        )
    if as_json:
        print_json(run_json(run))
    else:
        typer.echo(run_text(run))
    if record:
        with replacing(record) as draft:
            draft.write_text(methods_record(run), encoding="utf-8")
