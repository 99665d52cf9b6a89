#!/usr/bin/env python3
"""Times a release build against other tools, each pair in the same run.

Needs cmark, git-cliff and GNU time. `docs/speed.md` has the method and the figures.
"""

from __future__ import annotations

import argparse
import os
import random
import re
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from github_model import REPO, GitHub, describe, sentence

CLIFF = """[remote.github]
owner = "example"
repo = "widgets"
[changelog]
body = "{% for c in commits %}- {{ c.remote.pr_title }} (#{{ c.remote.pr_number }})\\n{% endfor %}"
[git]
conventional_commits = false
"""
CLIFF_FROM_GIT = """[changelog]
body = "{% for c in commits %}- {{ c.message }}\\n{% endfor %}"
[git]
conventional_commits = false
"""


@dataclass
class Bench:
    binary: Path
    scratch: Path

    def run(self, *command: object, env: dict[str, str] | None = None, cwd: Path | None = None) -> float:
        start = time.perf_counter()
        own = {name: value for name, value in os.environ.items() if not name.startswith(("GITHUB_", "GH_"))}
        words = [str(word) for word in command]
        subprocess.run(words, env=own | (env or {}), cwd=cwd or self.scratch, capture_output=True, check=True)
        return time.perf_counter() - start

    def for_cliff(self, github: GitHub) -> dict[str, str]:
        """The proxy keeps git-cliff's check for updates on this machine."""
        return github.env | {"XDG_CACHE_HOME": str(self.scratch), "HTTPS_PROXY": github.url}

    def best(
        self, tries: int, *commands: list[object], env: dict[str, str] | None = None, cwd: Path | None = None
    ) -> list[float]:
        """The commands take turns, so that a busy moment slows them all alike."""
        rounds = [[self.run(*command, env=env, cwd=cwd) for command in commands] for _ in range(tries)]
        return [min(times) for times in zip(*rounds, strict=True)]

    def measure(
        self, *command: object, env: dict[str, str] | None = None, cwd: Path | None = None
    ) -> tuple[float, float]:
        """Seconds, and peak memory in MB."""
        report = self.scratch / "memory"
        seconds = self.run("time", "-f", "%M", "-o", report, *command, env=env, cwd=cwd)
        return seconds, int(report.read_text()) / 1000


def invented_changelog() -> str:
    chance = random.Random(1)
    lines = []
    for number in range(1, 18_000):
        if number % 300 == 1:
            lines.append(
                f"\n# v1.{number // 300}.0\n\n### {chance.choice(['Feature', 'Bug Fixes', 'Uncategorized'])}\n"
            )
        credit = f"[#{number}](https://github.com/{REPO}/pull/{number}), [@dev-a](https://github.com/dev-a)"
        lines.append(f"- {sentence(chance)} ({credit}) [SIG Node]")
    return "\n".join(lines)


def text(bench: Bench, folder: Path | None) -> Iterator[str]:
    source = "\n".join(path.read_text() for path in sorted(folder.rglob("*.md"))) if folder else invented_changelog()
    one, ten, body = (bench.scratch / name for name in ("one.md", "ten.md", "body.md"))
    one.write_text(source)
    # With numbers and a word of its own, each copy is a near miss for dedupe rather than a twin.
    copies = (re.sub(r"(#|/pull/)(\d)", rf"\g<1>{n}\2", source).replace(" the ", f" the w{n} ") for n in range(10, 20))
    ten.write_text("\n".join(copies))
    body.write_text(describe(0))

    cmark, parse, render = bench.best(30, ["cmark", one], [bench.binary, "parse", one], [bench.binary, "render", one])
    _, memory = bench.measure(bench.binary, "render", one)
    yield f"parse of {len(source) / 1e6:.1f} MB: {parse / cmark:.2f} of cmark's time ({parse * 1000:.0f} ms)"
    yield f"render: {render / cmark:.2f} of cmark's time ({render * 1000:.0f} ms), in {memory:.0f} MB"
    large, large_memory = min(bench.measure(bench.binary, "render", ten) for _ in range(5))
    yield f"render of ten times that: {large / render:.1f} times the time, {large_memory / memory:.1f} times the memory"
    check, git = bench.best(50, [bench.binary, "check", body], ["git", "--version"])
    yield f"check: {check / git:.1f} times the time of git --version ({check * 1000:.1f} ms)"


def collect(bench: Bench) -> Iterator[str]:
    with GitHub(bench.scratch / "small", 1600) as github:
        cold, memory = bench.measure(bench.binary, "collect", env=github.env, cwd=github.repo)
        requests, in_flight = github.take_counts()
        warm = min(bench.run(bench.binary, "collect", env=github.env, cwd=github.repo) for _ in range(3))
        warm_requests = github.take_counts()[0] // 3

        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        start = time.perf_counter()
        with ThreadPoolExecutor(10) as pool:
            list(pool.map(lambda n: opener.open(f"{github.url}/repos/{REPO}/pulls/{n}").read(), range(1, 1601)))
        one_by_one = time.perf_counter() - start

        settings = bench.scratch / "cliff.toml"
        settings.write_text(CLIFF)
        env = bench.for_cliff(github)
        cliff = bench.run("git-cliff", "--config", settings, "v1.1.0..HEAD", env=env, cwd=github.repo)
    yield f"collect of 1,600 PRs, cold: {cold:.1f} s, {requests} requests, {in_flight} in flight, {memory:.0f} MB"
    yield f"  {one_by_one / cold:.1f} times as fast as one request a PR, {cliff / cold:.1f} times as fast as git-cliff"
    yield f"  warm: {warm:.2f} s, {warm_requests} request, {one_by_one / warm:.0f} times as fast"
    with GitHub(bench.scratch / "large", 16_000) as github:
        large, large_memory = bench.measure(bench.binary, "collect", env=github.env, cwd=github.repo)
    yield f"collect of 16,000 PRs: {large / cold:.1f} times the time, {large_memory / memory:.1f} times the memory"


def from_git(bench: Bench) -> Iterator[str]:
    settings = bench.scratch / "cliff-from-git.toml"
    settings.write_text(CLIFF_FROM_GIT)
    with GitHub(bench.scratch / "alone", 1600) as github:
        ours, cliff, log = bench.best(
            20,
            [bench.binary, "collect", "--from-git"],
            ["git-cliff", "--offline", "--config", settings, "v1.1.0..HEAD"],
            ["git", "log", "v1.1.0..HEAD"],
            env=bench.for_cliff(github),
            cwd=github.repo,
        )
    yield f"collect --from-git of 1,600 PRs: {ours * 1000:.0f} ms, {cliff / ours:.1f} times as fast as git-cliff"
    yield f"  {ours / log:.1f} times the time of git log"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--markdown", type=Path, help="a folder of changelogs to use instead of an invented one")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.binary.resolve(), Path(scratch))
        for part in (text(bench, args.markdown), collect(bench), from_git(bench)):
            for line in part:
                print(line, flush=True)


if __name__ == "__main__":
    main()
