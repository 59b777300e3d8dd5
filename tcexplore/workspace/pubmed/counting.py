"""What PubMed finds for a search, before anything is fetched."""

from tcexplore.corpus.ncbi.client import DISCLAIMER_ADDRESS, LARGE_FETCH, LARGE_FETCH_ADVICE
from tcexplore.corpus.ncbi.replies import Hits
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.pubmed.identity import open_pubmed

__all__ = ["DISCLAIMER_ADDRESS", "LARGE_FETCH", "LARGE_FETCH_ADVICE", "Hits", "search_pubmed"]


def search_pubmed(workspace: Workspace, query: str, *, patient: bool = False) -> Hits:
    """The number of papers, and how PubMed read the search. Unless `patient`, it soon gives up."""
    with open_pubmed(workspace, patient=patient) as pubmed:
        return pubmed.search(query)
