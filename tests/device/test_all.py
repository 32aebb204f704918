"""Every probe at its defaults."""

import pytest
from support import Vkbench


@pytest.mark.heavy
def test_every_probe_is_exact_at_its_defaults(vkbench: Vkbench) -> None:
    results = vkbench.passing("all", "--verify-only").results
    exact = {row["probe"] for row in results if row["on"] == "gpu" and row["status"] == "ok"}
    assert exact == {row["probe"] for row in results}
