"""How an import ended, and what to do next."""

from typing import Any

from markupsafe import Markup

from tcexplore.base.wording import counted
from tcexplore.storage.shelf import Entry
from tcexplore.ui import session
from tcexplore.ui.links import link
from tcexplore.ui.markup import caption, figures, joined, notice, write
from tcexplore.workspace.importing import account_text


def show_account(account: dict[str, Any], *, next_steps: bool = True) -> None:
    """`account` is `ImportAccount.as_json()`. `next_steps` links to training and to PubMed."""
    notice(account_text.headline(account), "success")
    figures(account_text.figures(account))
    for remark in account_text.remarks(account):
        caption(remark)
    # The corpus may have been renamed or deleted since.
    if next_steps and (entry := session.workspace().corpora.by_id(account["corpus"])):
        show_next_steps(entry, account["completable"], can_train_first=account["with_abstract"] > 0)


def show_next_steps(corpus: Entry, completable: int, *, can_train_first: bool) -> None:
    if session.workspace().read_only:
        return
    steps = [link("Train a model on this corpus", "train", corpus=corpus.name)]
    if completable:
        offer = f"Complete {counted(completable, 'paper')} from PubMed"
        steps.insert(1 if can_train_first else 0, link(offer, "pubmed", complete=corpus.id))
    write(Markup('<div class="tc-next-steps">{}</div>').format(joined(steps, "")))
