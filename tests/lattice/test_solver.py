import math

from sheetlattice.lattice import Lattice, Powerset, solve


def test_contributions_travel_round_a_cycle():
    edges = {"a": "b", "b": "c", "c": "a", "d": "a"}
    state = solve(Powerset(*"abcd"), edges, lambda node, read: [(edges[node], read(node) | {node})])
    assert state == dict.fromkeys("abc", frozenset("abcd"))


def test_a_rule_runs_again_only_when_what_it_read_has_grown():
    runs = []

    def transfer(rule, read):
        runs.append(rule)
        return [(rule, read("late") if rule == "reader" else frozenset("x"))]

    assert solve(Powerset("x"), ["reader", "bystander", "late"], transfer)["reader"] == {"x"}
    assert runs == ["reader", "bystander", "late", "reader"]


class UpperBound(Lattice):
    bottom, top = -math.inf, math.inf

    def join(self, a, b):
        return max(a, b)

    def widen(self, old, new):
        return math.inf if new > old else old


def count_to_a_million(_rule, read):
    return [("i", max(0, min(read("i") + 1, 1_000_000)))]


def test_widening_ends_a_long_chain_and_narrowing_wins_the_bound_back():
    assert solve(UpperBound(), ["loop"], count_to_a_million) == {"i": math.inf}
    assert solve(UpperBound(), ["loop"], count_to_a_million, narrowings=1) == {"i": 1_000_000}
