"""Kernels with one fault each are caught, and the kernels that they were made from are not."""

from operator import attrgetter

import pytest
from mutants import MUTANTS, SUBJECTS, Mutant, Subject, lay_out
from support import Vkbench

pytestmark = pytest.mark.repeat


def test_there_are_enough() -> None:
    assert len(MUTANTS) >= 60


@pytest.mark.parametrize("mutant", MUTANTS, ids=attrgetter("name"))
def test_a_mutant_is_caught(vkbench: Vkbench, mutant: Mutant) -> None:
    done = vkbench.json(*lay_out(mutant.subject, vkbench.folder, mutant))
    (result,) = done.results
    assert done.code == 1 and result["status"] in ("mismatch", "unsafe")


@pytest.mark.parametrize("subject", SUBJECTS, ids=attrgetter("shader"))
def test_the_original_passes(vkbench: Vkbench, subject: Subject) -> None:
    done = vkbench.json(*lay_out(subject, vkbench.folder))
    assert (done.code, [result["status"] for result in done.results]) == (0, ["ok"])
