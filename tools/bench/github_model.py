"""An invented project, and a loopback GitHub for it whose latency is a model."""

from __future__ import annotations

import json
import random
import re
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qs, urlsplit

REPO = "example/widgets"
REQUEST_SECONDS = 0.2
FURTHER_PULL_SECONDS = 0.01
THEN = "2020-01-01T00:00:00Z"
WORDS = ["the", "gear", "pool", "widget", "when", "a", "node", "is", "drained", "`--size`", "of", "for"]

Json = dict[str, Any]


def sentence(chance: random.Random, length: int = 24) -> str:
    words = (chance.choice(WORDS) if chance.random() < 0.7 else f"part{chance.randrange(4000)}" for _ in range(length))
    return f"{chance.choice(['Fixed', 'Added', 'Removed'])} {' '.join(words)}."


def title(number: int) -> str:
    return sentence(random.Random(-number), 8).rstrip(".")


def describe(number: int) -> str:
    """As in Kubernetes, most of a description is its template, and most notes are NONE."""
    note = sentence(random.Random(number)) if number % 5 == 0 else "NONE"
    return f"<!-- {'Advice to authors. ' * 120}-->\r\n```release-note\r\n{note}\r\n```\r\n"


def make_repository(folder: Path, pulls: int) -> list[str]:
    """Squashes `pulls` PRs after the tag v1.1.0. Returns the commits, indexed by PR number."""

    def git(*args: str, stdin: str = "") -> str:
        return subprocess.run(
            ["git", "-C", folder, *args], input=stdin, text=True, capture_output=True, check=True
        ).stdout

    folder.mkdir(parents=True)
    git("init", "-b", "main")
    git("remote", "add", "origin", f"https://github.com/{REPO}.git")
    subjects = ["Start", *(f"{title(number)} (#{number})" for number in range(1, pulls + 1))]
    commit = "commit refs/heads/main\ncommitter dev-a <dev-a@example.com> {} +0000\ndata {}\n{}\n"
    git("fast-import", stdin="".join(commit.format(10**9 + n, len(text), text) for n, text in enumerate(subjects)))
    commits = git("rev-list", "--reverse", "main").split()
    git("tag", "v1.1.0", commits[0])
    return commits


class GitHub(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folder: Path, pulls: int) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.repo = folder / "repo"
        self.commits = make_repository(self.repo, pulls)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.env = {
            "GITHUB_API_URL": self.url,
            "GITHUB_TOKEN": "bench-token",
            "RELNOTE_CACHE_DIR": str(folder / "cache"),
            "NO_PROXY": "127.0.0.1",
        }
        self.lock = threading.Lock()
        self.requests = self.in_flight = self.most_in_flight = 0

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def take_counts(self) -> tuple[int, int]:
        counts = self.requests, self.most_in_flight
        self.requests = self.most_in_flight = 0
        return counts

    def delay(self, pulls: int) -> None:
        with self.lock:
            self.requests += 1
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
        time.sleep(REQUEST_SECONDS + FURTHER_PULL_SECONDS * max(0, pulls - 1))
        with self.lock:
            self.in_flight -= 1

    def node(self, number: int) -> Json:
        return {
            "number": number,
            "title": title(number),
            "body": describe(number),
            "merged": True,
            "updatedAt": THEN,
            "headRefName": f"change-{number}",
            "isCrossRepository": True,
            "author": {"__typename": "User", "login": "dev-a"},
            "mergeCommit": {"oid": self.commits[number]},
            "labels": {"nodes": [{"name": "kind/bug"}, {"name": "sig/node"}]},
        }

    def graphql(self, query: str) -> Json:
        asked = re.findall(r"(\w+): pullRequest\(number: (\d+)", query)
        self.delay(len(asked))
        found: Json = {alias: self.node(int(number)) for alias, number in asked}
        if "UPDATED_AT" in query:
            found["pullRequests"] = {"nodes": [{"number": n, "updatedAt": THEN} for n in range(1, 101)]}
        return {"data": {"repository": {"nameWithOwner": REPO, **found}}}

    def rest(self, url: str) -> list[Json]:
        """One PR, or a page of PRs or of commits."""
        parts = urlsplit(url)
        last = parts.path.rsplit("/", 1)[1]
        page = max(1, int(parse_qs(parts.query).get("page", ["1"])[0]))
        numbers = [int(last)] if last.isdigit() else range(1, len(self.commits))[(page - 1) * 100 : page * 100]
        self.delay(0 if last == "commits" else len(numbers))
        if last == "commits":
            return [{"sha": self.commits[n], "author": {"login": "dev-a"}} for n in numbers]
        return [
            {"number": n, "title": title(n), "body": describe(n), "labels": [], "merge_commit_sha": self.commits[n]}
            for n in numbers
        ]


class Handler(BaseHTTPRequestHandler):
    server: GitHub

    def do_GET(self) -> None:
        self.reply(self.server.rest(self.path))

    def do_POST(self) -> None:
        self.reply(self.server.graphql(json.loads(self.rfile.read(int(self.headers["content-length"])))["query"]))

    def reply(self, value: object) -> None:
        body = json.dumps(value).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        # git-cliff asks for pages ahead, and hangs up on those past the last.
        with suppress(ConnectionError):
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are counted, not printed."""
