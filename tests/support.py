"""Runs the real executable as a user would, on lavapipe."""

import json
import os
import re
import shlex
import subprocess
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Mapping, NoReturn

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "data"
# Otherwise AddressSanitizer would take a planted crash for one of ours.
PLAIN_CRASH = {"ASAN_OPTIONS": "handle_segv=0"}
NO_DRIVER = {"VK_DRIVER_FILES": "/nonexistent.json", "VK_ICD_FILENAMES": "/nonexistent.json"}
HAS_NEWER_DRIVER = "VKBENCH_TEST_NEWER" in os.environ  # The lavapipe of scripts/test-newer

Json = dict[str, Any]
Argument = str | int | Path
Environment = Mapping[str, str]


def strict_json(text: str) -> Json:
    def refuse(constant: str) -> NoReturn:
        raise ValueError(f"{constant} is not JSON")

    document: Json = json.loads(text, parse_constant=refuse)
    return document


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self) -> Json:
        assert self.out, f"exit code {self.code} and no output: {self.err}"
        return strict_json(self.out)

    @property
    def results(self) -> list[Json]:
        results: list[Json] = self.json["results"]
        return results

    @property
    def variants(self) -> dict[str, Json]:
        return {result["variant"]: result for result in self.results}


Passing = Callable[..., Finished]


def unwrapped(text: str) -> str:
    """The text as one line, so that a phrase is found wherever the output breaks it."""
    return " ".join(text.split())


def crc(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


def end_to_end_ns(result: Json) -> float:
    """A busy machine can send any row to the host's clock, whose time is the round trip."""
    time = result["time"]
    return float(time.get("round_trip_median_ns", time["median_ns"]))


def gpu_statuses(done: Finished) -> list[str]:
    return [result["status"] for result in done.results if result["on"] == "gpu"]


@dataclass
class Vkbench:
    build: Path
    folder: Path

    def has_glslang(self, *least: int) -> bool:
        """KHR cooperative matrices take glslang 13, and bfloat16 takes 15.3."""
        found = re.search(r"glslang (\d+)\.(\d+)", self("--version").out)
        assert found
        return tuple(map(int, found.groups())) >= least

    def command(self, *arguments: Argument) -> list[str]:
        """VKBENCH_TEST_LAUNCHER goes first: an emulator, for a cross build."""
        launcher = shlex.split(os.environ.get("VKBENCH_TEST_LAUNCHER", ""))
        words = [*launcher, str(self.build / "vkbench"), *map(str, arguments)]
        if not {"-V", "--verify-only", "-i", "--iters"} & set(words):
            return words
        # Where the budget only bounds the repeated checks, a small one keeps the tests quick.
        if "--max-time" not in words:
            words += ["--max-time", "10ms"]
        # On a busy machine, an emulated shader compiler can outlast the default.
        if launcher and "--timeout" not in words:
            words += ["--timeout", "300s"]
        return words

    def environment(self, extra: Environment | None = None) -> dict[str, str]:
        """VKBENCH_TEST_DEVICE names another device to test on."""
        device = os.environ.get("VKBENCH_TEST_DEVICE", "llvmpipe")
        return {**os.environ, "VKBENCH_DEVICE": device, **(extra or {})}

    def fault(self, name: str, at: int = 0) -> dict[str, str]:
        """The environment that puts tests/layer between the program and the driver."""
        usual = os.environ.get("VK_LAYER_PATH", "/usr/share/vulkan/explicit_layer.d")
        return {
            # Older loaders stack layers in the order that they find them.
            "VK_LAYER_PATH": f"{usual}:{self.build}/tests/layer",
            "VK_INSTANCE_LAYERS": "VK_LAYER_VKBENCH_fault",
            "VKBENCH_FAULT": name,
            "VKBENCH_FAULT_AT": str(at),
        }

    def checked_fault(self, name: str) -> dict[str, str]:
        """The same, with the validation layer holding the program to the altered device."""
        layers = "VK_LAYER_KHRONOS_validation:VK_LAYER_VKBENCH_fault"
        return {**self.fault(name), "VK_INSTANCE_LAYERS": layers}

    def __call__(self, *arguments: Argument, env: Environment | None = None) -> Finished:
        done = subprocess.run(
            self.command(*arguments),
            cwd=self.folder,
            env=self.environment(env),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=600,
        )
        assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
        return Finished(done.returncode, done.stdout, done.stderr)

    def json(self, *arguments: Argument, env: Environment | None = None) -> Finished:
        return self(*arguments, "--format", "json", env=env)

    def passing(self, *arguments: Argument, env: Environment | None = None) -> Finished:
        """A run that must succeed, and be clean under the validation layer."""
        # lavapipe compiles a shader inside its first submission, which is slow under an emulator.
        done = self.json(*arguments, "--validate", "--timeout", "300s", env=env)
        assert done.code == 0, done.err
        assert done.json["validation_errors"] == 0
        return done
