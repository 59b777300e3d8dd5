import numpy as np
import pytest
from sklearn.base import clone

from support.planted import InterruptionError, assert_same_model, interrupting, planted_corpus, sweeps_run
from tcexplore.base.errors import InputError, SettingsError
from tcexplore.model.estimator import TopicConceptModel
from tcexplore.model.sampler import checkpoint

X, Y = planted_corpus(60)[:2]


@pytest.fixture(autouse=True)
def _checkpoint_every_sweep(monkeypatch):
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN", 0)
    monkeypatch.setattr(checkpoint, "SAMPLING_PER_SAVING", 0)
    monkeypatch.setattr("tcexplore.storage.files.sync", lambda path: None)


def interrupted(folder, sweep, stage="Learning topics", **parameters):
    model = TopicConceptModel(10, **{"n_sweeps": 44} | parameters)
    with pytest.raises(InterruptionError):
        model.fit(X, Y, progress=interrupting(sweep, stage), checkpoints=folder)
    return model


@pytest.mark.parametrize("sweep", [1, 21, 37, 44])
@pytest.mark.parametrize("parameters", [{"learn_priors": True, "n_shards": 3}, {"preset": "paper"}], ids=str)
def test_a_resumed_training_ends_as_an_unbroken_one_does(tmp_path, parameters, sweep):
    model, steps = interrupted(tmp_path, sweep, **parameters), []
    model.set_params(n_threads=2).fit(X, Y, progress=steps.append, checkpoints=tmp_path)
    assert sweeps_run(steps) == list(range(sweep + 1, 45))
    assert_same_model(model, clone(model).fit(X, Y))
    curve = [[step.done, step.log_likelihood] for step in steps if step.log_likelihood]
    assert curve == model.log_likelihood_trace_.tolist()


def test_an_early_stop_survives_an_interruption(tmp_path):
    whole = TopicConceptModel(10, n_sweeps=2_000, stop_when_flat=True).fit(X, Y)
    model = interrupted(tmp_path, whole.n_sweeps_ - 3, n_sweeps=2_000, stop_when_flat=True)
    assert_same_model(model.fit(X, Y, checkpoints=tmp_path), whole)


def test_finished_chains_are_not_run_again(tmp_path):
    model, steps = interrupted(tmp_path, 40, "Learning topics, chain 2 of 2", n_chains=2), []
    model.fit(X, Y, progress=steps.append, checkpoints=tmp_path)
    assert sweeps_run(steps) == [41, 42, 43, 44]
    assert_same_model(model, clone(model).fit(X, Y))


@pytest.mark.parametrize("change", [{"random_state": 1}, {"n_sweeps": 30}, {"beta": 0.5}, {"n_shards": 2}])
def test_the_checkpoint_of_other_settings_is_not_used(tmp_path, change):
    model = interrupted(tmp_path, 25).set_params(**change)
    assert_same_model(model.fit(X, Y, checkpoints=tmp_path), clone(model).fit(X, Y))


def test_the_checkpoint_of_other_words_is_not_used(tmp_path):
    model, other = interrupted(tmp_path, 25), X[:, ::-1]
    assert_same_model(model.fit(other, Y, checkpoints=tmp_path), clone(model).fit(other, Y))


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:900], lambda b: b[:500] + b"??" + b[502:]])
def test_a_damaged_checkpoint_costs_only_time(tmp_path, damage):
    model, steps = interrupted(tmp_path, 25), []
    (file,) = tmp_path.glob("*.npz")
    file.write_bytes(damage(file.read_bytes()))
    model.fit(X, Y, progress=steps.append, checkpoints=tmp_path)
    assert sweeps_run(steps)[0] == 1
    assert_same_model(model, clone(model).fit(X, Y))


def test_more_sweeps_go_on_from_the_last_and_keep_the_topic_numbers():
    model, steps = TopicConceptModel(6, n_sweeps=30, n_chains=2).fit(X, Y), []
    trace, topics = model.log_likelihood_trace_, model.word_given_topic_
    model.fit_more(X, Y, 25, progress=steps.append)
    assert sweeps_run(steps) == 2 * list(range(31, 56))
    assert model.n_sweeps_ == model.other_chains_[0].n_sweeps_ == 55
    np.testing.assert_array_equal(model.log_likelihood_trace_[: len(trace)], trace)
    distances = np.abs(topics[:, None] - model.word_given_topic_).sum(axis=2)
    assert distances.argmin(axis=1).tolist() == list(range(6))
    assert distances.trace() > 0


def test_more_sweeps_give_the_same_after_saving_and_after_an_interruption(tmp_path):
    model = TopicConceptModel(10, n_sweeps=45, learn_priors=True, n_shards=2).fit(X, Y)
    model.save(tmp_path)
    loaded, steps = TopicConceptModel.load(tmp_path), []
    with pytest.raises(InterruptionError):
        loaded.fit_more(X, Y, 70, progress=interrupting(90), checkpoints=tmp_path / "points")
    loaded.fit_more(X, Y, 70, progress=steps.append, checkpoints=tmp_path / "points")
    assert sweeps_run(steps)[0] == 91
    assert_same_model(loaded, model.fit_more(X, Y, 70))


def test_more_sweeps_need_the_same_counts_and_a_possible_number():
    model = TopicConceptModel(4, n_sweeps=3).fit(X, Y)
    with pytest.raises(InputError, match="not the words and headings"):
        model.fit_more(X[::-1], Y, 5)
    with pytest.raises(SettingsError, match="sweeps"):
        model.fit_more(X, Y, 0)
