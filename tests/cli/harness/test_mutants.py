"""Kernels with one fault each are caught, and the kernels that they were made from are not."""

from operator import attrgetter

import pytest
from mutants import MUTANTS, SUBJECTS, Mutant, Subject, lay_out
from support import Vkbench

pytestmark = pytest.mark.repeat
CATCHABLE = [mutant for mutant in MUTANTS if not mutant.may_hide]


def test_there_are_enough() -> None:
    assert len(CATCHABLE) >= 40


@pytest.mark.parametrize("mutant", CATCHABLE, ids=attrgetter("name"))
def test_a_mutant_is_caught(vkbench: Vkbench, mutant: Mutant) -> None:
    done = vkbench.json(*lay_out(mutant.subject, vkbench.folder, mutant))
    assert (done.code, [result["status"] for result in done.results]) == (1, ["mismatch"])


@pytest.mark.parametrize("subject", SUBJECTS, ids=attrgetter("shader"))
def test_the_original_passes(vkbench: Vkbench, subject: Subject) -> None:
    done = vkbench.json(*lay_out(subject, vkbench.folder))
    assert (done.code, [result["status"] for result in done.results]) == (0, ["ok"])
