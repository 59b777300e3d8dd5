"""A model's topics, headings, figures and methods in one file."""

import io
from base64 import b64encode
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw

from tcexplore.base.text import MIN_STEM_COUNT
from tcexplore.evaluate.paper import CITATION
from tcexplore.explore.enrichment import Kind, items
from tcexplore.explore.headings import topic_given_heading
from tcexplore.explore.paper_map import EXTENT, has_paper_map
from tcexplore.explore.papers import NOTABLE_SHARE, papers_of_topic
from tcexplore.explore.ranking import BY_RELEVANCE
from tcexplore.explore.topics import ranked_topics, topic_headings
from tcexplore.explore.trends import FALSE_DISCOVERY_RATE, THIN, Movements, by_year
from tcexplore.mesh.check_tags import CHECK_TAGS
from tcexplore.ui.about import describe_training, years_covered
from tcexplore.ui.drawing.labels import short_labels
from tcexplore.ui.drawing.paper_colours import colour_papers
from tcexplore.ui.drawing.topic_map import EXPLANATION, draw_topic_map, topic_map_table
from tcexplore.ui.drawing.years import draw_counts, sparkline
from tcexplore.ui.report.clouds import heading_clouds
from tcexplore.ui.report.templates import render
from tcexplore.workspace.managing.stored import describe_source
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.papers.mapping import map_papers
from tcexplore.workspace.topics.listing import summarise_topics

_HEADINGS, _PAPERS_A_TOPIC, _MOVERS = 36, 3, 8
_MAP_SIZE, _MAP_LABELS = (1600, 900), 45


def report_html(view: OpenModel) -> str:
    """It names papers by title and PMID, and holds no abstract, so that it is free to pass on."""
    everything = np.ones(len(view.corpus), bool)
    years, topics = by_year(view.corpus, everything, everything), summarise_topics(view)
    return render(
        "report.html",
        view,
        title=f"The topics of “{view.corpus_entry.name}”",
        papers=len(view.corpus),
        span=years_covered(view.corpus),
        topic_map=draw_topic_map(topic_map_table(view, view.mesh, topics), "#topic-{}".format),
        map_explanation=EXPLANATION,
        paper_map=_paper_map(view) if has_paper_map(view) else None,
        years=None if years.empty else draw_counts(years, lambda year: "#years"),
        movers=[*_movers(view, "topics", everything), *_movers(view, "headings", everything)],
        labels=topics["label"].to_dict(),
        topics=_topics(view, topics),
        clouds=_headings(view),
        methods=_methods(view),
    )


def _topics(view: OpenModel, topics: pd.DataFrame) -> list[dict[str, Any]]:
    typical = [papers_of_topic(view, topic).rows[:_PAPERS_A_TOPIC] for topic in topics.index]
    citations = iter(
        view.corpus.citations(np.concatenate(typical)).astype({"year": object}).fillna("").to_dict("records")
    )
    return [
        {
            **topic,
            "headings": topic_headings(view, topic["topic"], 6)["name"].tolist(),
            "typical": [next(citations) for _ in rows],
        }
        for topic, rows in zip(topics.reset_index().to_dict("records"), typical, strict=True)
    ]


def _headings(view: OpenModel) -> list[dict[str, Any]]:
    papers = view.headings["papers"].drop(list(CHECK_TAGS), errors="ignore")
    return [
        cloud | {"topics": ranked_topics(topic_given_heading(view, cloud["ui"]), 2)["topic"].tolist()}
        for cloud in heading_clouds(view, papers.nlargest(_HEADINGS).index.tolist())
    ]


def _movers(view: OpenModel, kind: Kind, among: np.ndarray) -> list[dict[str, Any]]:
    movements = Movements(view.corpus, items(view, kind), among)
    return [
        {
            "title": f"{name} {kind}",
            "split": movements.split,
            "rows": [
                (row, sparkline(movements.series(row.Index))) for row in side.head(_MOVERS).itertuples()
            ],
        }
        for name, side in movements.sides.items()
        if not side.empty
    ]


def _paper_map(view: OpenModel) -> dict[str, Any]:
    stored = map_papers(view)
    shades, colours, _ = colour_papers(stored)
    image, radius = Image.new("RGB", _MAP_SIZE, "white"), np.clip(250 / len(shades) ** 0.5, 1, 6)
    pen, file = ImageDraw.Draw(image), io.BytesIO()
    for at, shade in zip((stored.points / EXTENT * _MAP_SIZE).tolist(), shades.tolist(), strict=True):
        pen.ellipse([at[0] - radius, at[1] - radius, at[0] + radius, at[1] + radius], colours[shade])
    image.save(file, "PNG")
    labels: list[Any] = []
    for row in stored.regions.assign(text=short_labels(stored.regions["label"])).itertuples():
        if all(
            abs(row.x - other.x) > 3.2 * len(row.text + other.text) or abs(row.y - other.y) > 60
            for other in labels
        ):
            labels.append(row)
    return {"png": b64encode(file.getvalue()).decode(), "labels": labels[:_MAP_LABELS], "extent": EXTENT}


def _methods(view: OpenModel) -> dict[str, str]:
    model, corpus, estimator = view.manifest, view.corpus.manifest, view.estimator
    settings = {name: value for name, value in model["settings"].items() if value is not None}
    alpha = np.mean(estimator.alpha_)
    return {
        "Model": describe_training(view),
        "Sources": "; ".join(map(describe_source, corpus.get("sources") or [])) or "Not recorded",
        "Corpus fingerprint (SHA-256)": corpus["fingerprint"],
        "Trained with": f"tcexplore {model['tcexplore_version']}",
        "Settings": ", ".join(f"{name} {value}" for name, value in settings.items()),
        "Priors": f"mean α {alpha:.4g}, β {estimator.beta_:.4g}, γ {estimator.gamma_:.4g}",
        "Fit": f"log-likelihood {model['training']['log_likelihood_per_token']:.3f} a word",
        "Text": "Titles and abstracts as Porter stems, without PubMed's stop words and stems seen under "
        f"{MIN_STEM_COUNT} times. Each stem is shown in its commonest spelling.",
        "Topics": f"A topic's papers have at least {NOTABLE_SHARE:.0%} of their words in it. Its words and "
        f"headings are ranked by relevance, at λ = {BY_RELEVANCE}. Labels are automatic unless renamed.",
        "Trends": f"Cochran–Armitage test over years with at least {THIN} papers, at a false discovery rate "
        f"of {FALSE_DISCOVERY_RATE:.0%}.",
        "Reference": CITATION,
    }
