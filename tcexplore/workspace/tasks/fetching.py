"""The background tasks that bring papers from NLM and then train on them."""

from typing import Any

from tcexplore.base.errors import TcexploreError
from tcexplore.base.progress import Progress
from tcexplore.model.settings import TrainingSettings, topics_for
from tcexplore.workspace.corpora.opening import open_corpus
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.importing.storing import ImportAccount
from tcexplore.workspace.pubmed import fetching
from tcexplore.workspace.recommending.learning import then_learn
from tcexplore.workspace.training.models import last_named_model, train_model

SEARCH, COMPLETE, BASELINE = "fetching:search", "fetching:complete", "fetching:baseline"


def search(workspace: Workspace, progress: Progress, corpus: str, query: str, limit: int) -> dict[str, Any]:
    account = fetching.fetch_search(workspace, corpus, query, limit=limit, progress=progress)
    return _then_train(workspace, account, progress)


def complete(workspace: Workspace, progress: Progress, corpus: str) -> dict[str, Any]:
    return _then_train(workspace, fetching.complete_corpus(workspace, corpus, progress), progress)


def baseline(workspace: Workspace, progress: Progress, corpus: str, files: int) -> dict[str, Any]:
    return _then_train(workspace, fetching.fetch_baseline(workspace, corpus, files, progress), progress)


def _then_train(workspace: Workspace, account: ImportAccount, progress: Progress) -> dict[str, Any]:
    """The corpus is stored by now, so the job has a result even if no model can be trained."""
    result = {"account": account.as_json()}
    try:
        corpus = workspace.corpora.find(account.name)
        settings = TrainingSettings(topics=topics_for(open_corpus(corpus).manifest["with_abstract"]))
        named = last_named_model(workspace, corpus)
        name = workspace.models.unused_name(account.name)
        model = train_model(workspace, account.name, name, settings, progress=progress, names_from=named)
    except TcexploreError as error:
        return {**result, "training_error": str(error)}
    return {**result, **then_learn(workspace, model), "topics": settings.topics}
