import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

from tcexplore.base.cache import held, release, remembered


class Thing:
    pass


@held(at_most=2)
def opened(name):
    return Thing()


@remembered(at_most=2)
def answer(thing, question):
    return [thing, question]


def test_a_displaced_thing_is_freed_with_all_that_was_remembered_on_it():
    assert answer(opened("a"), 1) is answer(opened("a"), 1)
    first, second = weakref.ref(opened("a")), weakref.ref(opened("b"))
    opened("c")
    assert (first(), second()) == (None, opened("b"))
    third = opened("c")
    release(lambda key: key == "b")
    assert (second(), opened("c")) == (None, third)


def test_only_the_latest_answers_are_remembered_and_none_travels_with_a_copy():
    thing = Thing()
    first, second, _ = (answer(thing, question) for question in range(3))
    assert answer(thing, 1) is second
    assert answer(thing, 0) is not first
    assert [results._values for results in vars(deepcopy(thing)).values()] == [{}]


def test_callers_who_ask_at_once_share_one_opening():
    asking, calls = threading.Barrier(4), []

    @held(at_most=1)
    def slow():
        calls.append(threading.Event().wait(0.05))
        return Thing()

    with ThreadPoolExecutor(4) as pool:
        things = list(pool.map(lambda _: (asking.wait(), slow())[1], range(4)))
    assert (len(calls), len(set(things))) == (1, 1)
