"""Evaluations and diagnostics as the command line prints them."""

from typing import Any

import pandas as pd

from tcexplore.base.metrics import MEASURES
from tcexplore.cli.terminal import json_rows
from tcexplore.evaluate.diagnostics import advise_on_topics, suggest_topics
from tcexplore.evaluate.folds import RANKED
from tcexplore.evaluate.results import AnswerKey, MethodResult, describe_rule, summarise
from tcexplore.evaluate.topic_quality import topic_quality
from tcexplore.explore.trained import TrainedModel
from tcexplore.mesh.vocabulary import mesh_years
from tcexplore.workspace.diagnosing.trials import Diagnostics
from tcexplore.workspace.evaluating.methods_record import describe_split
from tcexplore.workspace.evaluating.runs import Run


def run_json(run: Run) -> dict[str, Any]:
    facts = ("settings", "papers", "left_out", "test_from")
    return {
        "name": run.entry.name,
        **{fact: run.manifest[fact] for fact in facts},
        **mesh_years(run.manifest),
        "labels": len(run.key.labels),
        "mean_labels": run.key.mean_labels(),
        "methods": {result.name: _method_json(result, run.key) for result in run.results},
    }


def _method_json(result: MethodResult, key: AnswerKey) -> dict[str, Any]:
    return {
        "title": result.title,
        **_scores_json(result, check_tags=True),
        "best_cutoff": result.best_cutoff,
        "without_check_tags": _scores_json(result, check_tags=False),
        "by_frequency": json_rows(key.by_frequency(result.ranking[:, : result.best_cutoff])),
        "choices": result.choices,
        "limits": result.limits,
        "seconds": round(result.seconds, 2),
    }


def _scores_json(result: MethodResult, check_tags: bool) -> dict[str, Any]:
    means, fields = result.means(check_tags), [*MEASURES, "f2_low", "f2_high"]
    decided = means[means["rule"] != RANKED].set_index("rule")[[*fields, "recommended"]]
    curve = result.curve(check_tags)[fields]
    return {**curve.to_dict("list"), "thresholds": decided.to_dict("index")}


def run_text(run: Run) -> str:
    summary = summarise(run.results)
    table = pd.DataFrame(
        {
            "Method": summary["method"],
            "Gives": list(map(describe_rule, summary.itertuples())),
            "F2": summary["f2"],
            "Across folds": [f"{row.f2_low:.3f}–{row.f2_high:.3f}" for row in summary.itertuples()],
            "Recall": summary["recall"],
            "Precision": summary["precision"],
            "Micro-F1": summary["micro_f1"],
        }
    )
    return (
        f"{run.manifest['papers']:,} papers, {len(run.key.labels):,} {run.settings.labels} "
        f"({run.key.mean_labels():.1f} a paper), {describe_split(run)}.\n\n{_as_text(table)}"
    )


def diagnosis_json(model: TrainedModel, stored: Diagnostics) -> dict[str, Any]:
    topics = topic_quality(model.estimator.word_given_topic_, model.word_papers)
    trace = pd.DataFrame(model.estimator.log_likelihood_trace_, columns=["sweep", "log_likelihood_per_token"])
    sweep, stability = json_rows(stored.sweep), None
    if not stored.stability.empty:
        topics["stability"] = stored.stability.mean(axis=1)
        stability = {
            "seeds": stored.stability.columns.tolist(),
            "mean": float(topics["stability"].mean()),
            "recurring": stored.recurring,
        }
    return {
        "trace": json_rows(trace.astype({"sweep": int})),
        "coherence": float(topics["coherence"].mean()),
        "exclusivity": float(topics["exclusivity"].mean()),
        "perplexity": stored.perplexity(model.n_topics),
        "stability": stability,
        "sweep": sweep,
        "suggested_topics": suggest_topics(stored.sweep) if len(sweep) > 1 else None,
        "topics": json_rows(topics.reset_index()),
    }


def diagnosis_text(findings: dict[str, Any]) -> str:
    last, perplexity, stability = findings["trace"][-1], findings["perplexity"], findings["stability"]
    lines = [
        f"Log-likelihood per word: {last['log_likelihood_per_token']:.3f} after {last['sweep']:,} sweeps",
        f"Mean coherence (NPMI): {findings['coherence']:.3f}",
        f"Mean exclusivity: {findings['exclusivity']:.3f}",
        "Held-out perplexity: " + (f"{perplexity:,.1f}" if perplexity else "not measured; add --held-out"),
        f"Stability: mean cosine {stability['mean']:.3f}; {stability['recurring']:,} of "
        f"{len(findings['topics']):,} topics recur under other seeds"
        if stability
        else "Stability: not measured; add --seeds 2",
    ]
    if findings["suggested_topics"]:
        sweep = pd.DataFrame(findings["sweep"])[["topics", "perplexity", "coherence", "exclusivity", "f2"]]
        lines += [
            "",
            _as_text(sweep.dropna(axis=1).rename(columns=str.capitalize)),
            "",
            advise_on_topics(sweep),
        ]
    return "\n".join(lines)


def _as_text(table: pd.DataFrame) -> str:
    return table.to_string(index=False, float_format="{:.3f}".format)
