"""Saying what a corpus and its model are, and what they lack."""

from markupsafe import Markup

from tcexplore.base.wording import counted, year_span
from tcexplore.corpus.stored import Corpus
from tcexplore.mesh.vocabulary import mesh_edition
from tcexplore.model.too_long import describe_too_long, left_out_by
from tcexplore.ui.links import link
from tcexplore.ui.markup import notice
from tcexplore.ui.session import workspace
from tcexplore.ui.topic_names import unmatched_notice
from tcexplore.workspace.corpora.opening import is_sample
from tcexplore.workspace.models.opening import OpenModel


def years_covered(corpus: Corpus) -> str:
    return year_span(corpus.manifest["years"])


def describe_training(view: OpenModel) -> str:
    manifest, corpus = view.manifest, view.corpus_entry
    settings, training = manifest["settings"], manifest["training"]
    return (
        f"Model “{view.entry.name}”: {counted(view.n_topics, 'topic')} learned on "
        f"{manifest['created'][:10]} from {counted(training['documents'], 'paper')} "
        f"({training['tokens']:,} words) of “{corpus.name}”, version {corpus.version}. "
        f"Preset {settings['preset']}, {counted(training['sweeps'], 'sweep')}, seed {settings['seed']}. "
        f"The papers were stored under {mesh_edition(manifest)}"
        + (
            "."
            if mesh_edition(manifest) == view.mesh.edition
            else f", and are shown under {view.mesh.edition}."
        )
    )


def predicted_warning(corpus: Corpus) -> str:
    """Empty if every heading came with its paper."""
    if not (predicted := corpus.manifest.get("predicted")):
        return ""
    return (
        f"The MeSH headings of {counted(predicted, 'paper')} here were predicted by tcexplore, not assigned "
        "by NLM. Counts include them, and PubMed will not find these papers by them."
    )


def predicted_notice(view: OpenModel) -> None:
    if warning := predicted_warning(view.corpus):
        notice(warning, "warning")


def corpus_notices(view: OpenModel) -> None:
    if is_sample(view.corpus):
        notice(
            Markup(
                "This is the built-in sample: real PubMed abstracts <b>from the 1970s</b>, so it knows "
                "nothing of HIV or PCR. {}."
            ).format(link("Build one from your own search", "pubmed"))
        )
    predicted_notice(view)
    if not view.corpus.manifest["with_mesh"]:
        notice("These papers have no MeSH headings, so topics are described by their words alone.", "warning")
    if too_long := left_out_by(view.manifest):
        notice(describe_too_long(too_long))
    if left_out := len(view.corpus) - view.manifest["training"]["documents"] - len(too_long):
        notice(f"Training left out {counted(left_out, 'paper')} with no abstract or no known word.")
    if not workspace().read_only:
        unmatched_notice(view.entry)
