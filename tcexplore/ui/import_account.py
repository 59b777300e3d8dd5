"""How an import ended, and what to do next."""

from markupsafe import Markup

from tcexplore.base.wording import counted
from tcexplore.ui import session
from tcexplore.ui.links import link
from tcexplore.ui.markup import caption, figures, joined, notice, write
from tcexplore.workspace.home import Entry
from tcexplore.workspace.importing.account import ImportAccount


def show_account(account: ImportAccount, *, next_steps: bool = True) -> None:
    """`next_steps` links to training and to PubMed."""
    notice(account.headline(), "success")
    figures(account.figures())
    for remark in account.remarks():
        caption(remark)
    # The corpus may have been renamed or deleted since.
    if next_steps and (entry := session.workspace().corpora.by_id(account.corpus)):
        show_next_steps(entry, account.completable, can_train_first=account.with_abstract > 0)


def show_next_steps(corpus: Entry, completable: int, *, can_train_first: bool) -> None:
    if session.workspace().read_only:
        return
    steps = [link("Train a model on this corpus", "train", corpus=corpus.name)]
    if completable:
        offer = f"Complete {counted(completable, 'paper')} from PubMed"
        steps.insert(1 if can_train_first else 0, link(offer, "pubmed", complete=corpus.id))
    write(Markup('<div class="tc-next-steps">{}</div>').format(joined(steps, "")))
