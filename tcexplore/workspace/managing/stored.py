"""Listing, renaming and deleting corpora and models. A damaged one can still be listed and deleted."""

from collections.abc import Mapping
from typing import Any

from tcexplore.base.errors import SettingsError, StorageError
from tcexplore.storage import kinds
from tcexplore.storage.shelf import SAMPLE, Entry, Shelf, clean_name
from tcexplore.workspace.corpora.opening import CHANGING, corpus_counts
from tcexplore.workspace.corpora.repeated_searches import sources_of
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.untyped_jobs import list_jobs

_KINDS = {"corpus": kinds.CORPUS, "model": kinds.MODEL}
_CORPUS_FACTS = ("records", "with_abstract", "with_mesh", "years")


def corpus_summary(workspace: Workspace, entry: Entry) -> dict[str, Any]:
    """From the manifest alone. Where that cannot be read, `problem` says why and the counts are None."""
    summary, manifest = _summary(entry, "corpus")
    models = [model.name for model in models_of(workspace, entry)]
    manifest = manifest and corpus_counts(entry)
    facts = {fact: manifest.get(fact) for fact in _CORPUS_FACTS}
    return summary | facts | {"sources": sources_of(entry) if manifest else None, "models": models}


def model_summary(workspace: Workspace, entry: Entry) -> dict[str, Any]:
    summary, manifest = _summary(entry, "model")
    pin = manifest.get("corpus", {})
    corpus = workspace.corpora.by_id(pin["id"]) if pin else None
    return summary | {
        "topics": manifest.get("settings", {}).get("topics"),
        "documents": manifest.get("training", {}).get("documents"),
        "corpus": corpus.name if corpus else None,
        "corpus_id": corpus.id if corpus else None,
        "corpus_version": pin.get("version"),
    }


def describe_source(source: Mapping[str, Any]) -> str:
    """One of a manifest's `sources`, in words."""
    match source:
        case {"kind": "file", "name": name}:
            return f"File {name}"
        case {"kind": "subset", "name": name, "description": description}:
            return f"Papers of “{name}” {description}"
        case {"kind": "pubmed", "query": query, "date": date, "unchanged": True}:
            return f"PubMed search of {str(date)[:10]}, which found nothing new: {query}"
        case {"kind": "pubmed", "query": query, "date": date}:
            return f"PubMed search of {str(date)[:10]}: {query}"
        case {"kind": "completion", "date": date}:
            return f"Completed from PubMed on {date}"
        case {"kind": "baseline", "date": date, "files": [*files]}:
            return f"NLM's baseline, downloaded on {date}: {', '.join(map(str, files))}"
        case {"kind": "prediction", "date": date, "model": model}:
            return f"Headings for unindexed papers predicted by the model “{model}” on {date}"
        case {"kind": "mesh", "year": year}:
            return f"Headings looked up again in MeSH {year}"
        case {"kind": "sample"}:
            return "The built-in sample: PubMed abstracts from the 1970s"
    return ", ".join(map(str, source.values()))


def models_of(workspace: Workspace, corpus: Entry) -> list[Entry]:
    """The models that pin any version of this corpus."""
    return [model for model in workspace.models.entries() if _pinned_id(model) == corpus.id]


def rename(shelf: Shelf, entry: Entry, name: str) -> Entry:
    """Links and pins go by id, so they keep working."""
    name = clean_name(name, shelf.kind)
    if SAMPLE in (entry.name.casefold(), name.casefold()):
        raise SettingsError(
            f"The name “{SAMPLE}” belongs to the built-in {shelf.kind}. It can be neither given nor changed."
        )
    shelf.rename(entry, name)
    return shelf.find(name)


def check_deletable(workspace: Workspace, corpus: Entry, *, with_models: bool = False) -> list[Entry]:
    """The models that would go with this corpus, or an error if it has to stay."""
    for job in list_jobs(workspace):
        used = str(job.arguments.get("corpus", "")).casefold()
        if job.status.is_active and used in (corpus.id, corpus.name.casefold()):
            raise SettingsError(
                f"“{corpus.name}” is in use: {job.title}. Wait for that to end, or cancel it."
            )
    models = models_of(workspace, corpus)
    if models and not with_models:
        names = ", ".join(f"“{model.name}”" for model in models)
        raise SettingsError(
            f"These models show the papers of “{corpus.name}” and cannot work without them: {names}. Delete "
            "them first, or together with the corpus (--with-models)."
        )
    return models


def delete_corpus(workspace: Workspace, corpus: Entry, *, with_models: bool = False) -> None:
    """Every version. Its models go first, so that a kill never leaves one without its papers."""
    with workspace.corpora.exclusive(CHANGING):
        for model in check_deletable(workspace, corpus, with_models=with_models):
            workspace.models.delete(model)
        workspace.corpora.delete(corpus)


def find_damage(entry: Entry, kind: str) -> str | None:
    """Unlike a summary, this reads the files."""
    try:
        _KINDS[kind].verified(entry.folder)
    except StorageError as error:
        return str(error)
    return None


def _pinned_id(model: Entry) -> str | None:
    try:
        return str(kinds.MODEL.manifest(model.folder)["corpus"]["id"])
    except StorageError:
        return None


def _summary(entry: Entry, kind: str) -> tuple[dict[str, Any], dict[str, Any]]:
    try:
        manifest, problem = _KINDS[kind].manifest(entry.folder), None
    except StorageError as error:
        manifest, problem = {}, str(error)
    size = sum(path.stat().st_size for path in entry.folder.parent.rglob("*") if path.is_file())
    summary = {"id": entry.id, "name": entry.name, "version": entry.version, "bytes": size}
    return summary | {"created": manifest.get("created"), "problem": problem}, manifest
