"""`tcexplore topics` and `tcexplore heading`."""

from enum import StrEnum
from typing import Annotated

import typer

from tcexplore.base.errors import NotFoundError
from tcexplore.cli.terminal import AsJson, ModelName, json_rows, note, opened_model, print_json

commands = typer.Typer()


class Rank(StrEnum):
    RELEVANCE = "relevance"
    PROBABILITY = "probability"


RankOption = Annotated[Rank, typer.Option(help="Relevance favours what is rare in the rest of the corpus.")]
TopOption = Annotated[int, typer.Option(min=1, help="How many entries each list has.")]


@commands.command()
def topics(
    model: ModelName, top: TopOption = 15, rank: RankOption = Rank.RELEVANCE, as_json: AsJson = False
) -> None:
    """List every topic with its words and MeSH headings."""
    from tcexplore.explore.ranking import WEIGHTS
    from tcexplore.explore.topics import summarise_topics, topic_headings, topic_words
    from tcexplore.workspace.topics.names import with_names

    _, trained = opened_model(model)
    summary = with_names(summarise_topics(trained), trained.folder)
    result = [
        {
            "topic": topic,
            "label": label,
            "share": round(float(summary.at[topic, "share"]), 6),
            "words": json_rows(topic_words(trained, topic, top, WEIGHTS[rank])),
            "headings": json_rows(topic_headings(trained, topic, top, WEIGHTS[rank])),
        }
        for topic, label in summary["label"].to_dict().items()
    ]
    if as_json:
        return print_json(result)
    for row in result:
        typer.echo(f"Topic {row['topic']}: {row['label']} ({row['share']:.1%})")
        typer.echo(f"  words:    {', '.join(entry['word'] for entry in row['words'])}")
        typer.echo(f"  headings: {'; '.join(entry['name'] for entry in row['headings']) or 'none'}")
    return None


@commands.command()
def heading(
    model: ModelName,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="A name, synonym, id or near spelling.")],
    top: TopOption = 20,
    rank: RankOption = Rank.RELEVANCE,
    as_json: AsJson = False,
) -> None:
    """Show the words and topics of the MeSH heading that best matches TEXT."""
    from tcexplore.explore.headings import (
        heading_search,
        heading_words,
        is_newly_recognised,
        topic_given_heading,
    )
    from tcexplore.explore.ranking import WEIGHTS
    from tcexplore.explore.topics import ranked_topics, summarise_topics
    from tcexplore.workspace.topics.names import with_names

    workspace, trained = opened_model(model)
    if trained.headings.empty:
        raise NotFoundError("This model's papers have no MeSH headings. `tcexplore topics` shows its words.")
    matches = heading_search(trained.corpus, workspace.mesh()).find(text, limit=30)
    if not matches:
        raise NotFoundError(f"No MeSH heading matches “{text}”. Try another spelling or a broader term.")
    ui, name = matches[0].ui, matches[0].name
    if is_newly_recognised(trained, ui):
        raise NotFoundError(
            f"{name} ({ui}) was not yet recognised when this model was trained. Train a model anew to get "
            "its words and topics."
        )
    if ui not in trained.headings.index:
        parents = workspace.mesh().parents(ui) if ui in workspace.mesh() else []
        nearby = {one.ui: one.name for one in parents} | {one.ui: one.name for one in matches}
        known = [name for ui, name in nearby.items() if ui in trained.headings.index]
        raise NotFoundError(
            f"The nearest heading to “{text}” is {name} ({ui}), but no paper that this model learned from "
            f"carries it. Try {'; '.join(known[:4]) or 'a broader heading'}, or a model of another corpus."
        )
    if not matches[0].exact:
        note(f"Showing {name}, the nearest match.")
    words = json_rows(heading_words(trained, ui, top, WEIGHTS[rank]))
    likely = json_rows(ranked_topics(topic_given_heading(trained, ui), top, minimum=0.001))
    papers = int(trained.headings.at[ui, "papers"])
    if as_json:
        return print_json({"ui": ui, "name": name, "papers": papers, "words": words, "topics": likely})
    labels = with_names(summarise_topics(trained), trained.folder)["label"]
    typer.echo(f"{name} ({ui}), papers: {papers:,}")
    typer.echo("Words: " + ", ".join(f"{entry['word']} {entry['p']:.3f}" for entry in words))
    for entry in likely:
        typer.echo(f"  {entry['p']:.3f}  Topic {entry['topic']}: {labels[entry['topic']]}")
    return None
