"""Runs the test programs side by side, and adds up their cases."""

import argparse
import functools
import importlib
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, NoReturn, Sequence
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
CORES = len(os.sched_getaffinity(0))
TIME_LIMIT_S = 600
TIMEOUT = ["timeout", "--verbose", "--foreground", "--kill-after=10", str(TIME_LIMIT_S)]
# Importing these takes longer than most files' tests, so it is done once, before any fork.
SHARED_MODULES = ["pytest", "numpy", "PIL.Image"]
BUILDS: dict[str, list[str]] = {
    "build": [],
    "build/asan": ["SANITIZE=address,undefined"],
    "build/tsan": ["SANITIZE=thread"],
}


@dataclass
class Outcome:
    cases: Counter[str] = field(default_factory=Counter)  # passed, failed and skipped
    output: str = ""
    skip_reasons: set[str] = field(default_factory=set)


def summary(cases: Counter[str]) -> str:
    skipped = f", {cases['skipped']} skipped" if cases["skipped"] else ""
    return f"{cases['passed']} passed, {cases['failed']} failed{skipped}"


def execute(command: Sequence[str], **environment: str) -> tuple[int, str]:
    result = subprocess.run([*TIMEOUT, *command], env={**os.environ, **environment},
                            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, text=True, errors="replace")
    return result.returncode, result.stdout


def settle(outcome: Outcome, status: int) -> Outcome:
    """A crash, a leak found at exit or a file with no case is a failure that no case reports."""
    if (status != 0 or not outcome.cases.total()) and not outcome.cases["failed"]:
        outcome.cases["failed"] = 1
        outcome.output += f"ended with status {status}\n"
    return outcome


def run_cmocka(source: Path, build: str) -> Outcome:
    status, output = execute([f"{build}/tests/{source.stem}"], CMOCKA_MESSAGE_OUTPUT="TAP")
    outcome = Outcome(output=output)
    for failed, rest in re.findall(r"^(not )?ok \d+ (.*)", output, re.MULTILINE):
        if rest.startswith("# SKIP"):
            outcome.cases["skipped"] += 1
            outcome.skip_reasons.add(rest.removeprefix("# SKIP").strip())
        else:
            outcome.cases["failed" if failed else "passed"] += 1
    planned = sum(map(int, re.findall(r"^1\.\.(\d+)$", output, re.MULTILINE)))
    outcome.cases["failed"] += max(0, planned - outcome.cases.total())
    return settle(outcome, status)


def become_pytest(arguments: list[str], build: str, log: Path) -> NoReturn:
    """For a forked process, which must never return to its parent's code."""
    status = 1
    try:
        # A job in a shell's background ignores some of these, and so would the tests' programs.
        for number in signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM, signal.SIGALRM:
            signal.signal(number, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.alarm(TIME_LIMIT_S)
        with open(os.devnull) as nothing, log.open("w") as output:
            for descriptor, file in enumerate([nothing, output, output]):
                os.dup2(file.fileno(), descriptor)
        os.environ["KMSPRITE"] = str(ROOT / build / "kmsprite")
        status = importlib.import_module("pytest").main(arguments)
        sys.stdout.flush()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def run_pytest(source: Path, build: str) -> Outcome:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        report, log = Path(folder, "report.xml"), Path(folder, "log")
        if (child := os.fork()) == 0:
            become_pytest(["-q", "--tb=short", f"--junitxml={report}", f"--basetemp={folder}/tmp",
                           str(source)], build, log)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        output = log.read_text(errors="replace")
        if status == -signal.SIGALRM:
            output += f"\nstopped after {TIME_LIMIT_S} s\n"
        cases = list(ElementTree.parse(report).iter("testcase")) if report.exists() else []
    outcome = Outcome(output=output)
    for case in cases:
        if case.find("failure") is not None or case.find("error") is not None:
            outcome.cases["failed"] += 1
        elif (skip := case.find("skipped")) is not None:
            outcome.cases["skipped"] += 1
            outcome.skip_reasons.add(skip.get("message", ""))
        else:
            outcome.cases["passed"] += 1
    return settle(outcome, status)


@dataclass(frozen=True)
class Part:
    name: str
    sources: str
    build: str
    run: Callable[[Path, str], Outcome]
    packages: str = ""  # lists that are installed first, so that apt never runs beside a test
    needs: str = "kmsprite kmsprite-media"  # the built files that its Python tests run
    quick: bool = False

    def targets(self, source: Path) -> set[str]:
        names = [f"tests/{source.stem}"] if source.suffix == ".c" else self.needs.split()
        return {f"{self.build}/{name}" for name in names}


# The slowest come first, so that the cores finish together.
PARTS = [
    Part("arm", "tests/arm/test_*.py", "build", run_pytest, "cross static toolchains"),
    Part("vm", "tests/vm/test_*.py", "build", run_pytest, "vm cross static image vm-pi"),
    Part("package", "tests/package/test_*.py", "build", run_pytest, "install deb package run"),
    Part("compat-slow", "tests/compat/slow_*.py", "build", run_pytest, "vm preview",
         needs="kmsprite libkmsprite.so.0 kmsprite-preview"),
    Part("desktop", "tests/desktop/test_*.py", "build", run_pytest),
    Part("program-asan", "tests/program/test_*.py", "build/asan", run_pytest),
    Part("program", "tests/program/test_*.py", "build", run_pytest, quick=True),
    Part("compat", "tests/compat/test_*.py", "build", run_pytest,
         needs="kmsprite libkmsprite.so.0", quick=True),
    Part("unit-asan", "tests/unit/test_*.c", "build/asan", run_cmocka),
    Part("unit-tsan", "tests/unit/test_render_threads.c", "build/tsan", run_cmocka),
    Part("unit-tsan", "tests/unit/test_render_transitions.c", "build/tsan", run_cmocka),
    Part("unit-tsan", "tests/unit/test_sound_output.c", "build/tsan", run_cmocka),
    Part("unit-tsan", "tests/unit/test_live_data.c", "build/tsan", run_cmocka),
    Part("unit-tsan", "tests/unit/test_live_player.c", "build/tsan", run_cmocka),
    Part("unit-tsan", "tests/unit/test_live_slideshow.c", "build/tsan", run_cmocka),
    Part("unit-tsan", "tests/unit/test_live_sound.c", "build/tsan", run_cmocka),
    Part("unit", "tests/unit/test_*.c", "build", run_cmocka, quick=True),
]
Job = tuple[Part, Path]


def choose_jobs() -> list[Job]:
    parser = argparse.ArgumentParser(prog="scripts/test", description="Builds and runs tests.")
    parser.add_argument("what", nargs="*", metavar="WHAT",
                        help=f"a part ({', '.join(part.name for part in PARTS)}), or a file or "
                             "folder under tests/; the default is everything")
    parser.add_argument("--quick", action="store_true",
                        help=f"only the parts {', '.join(p.name for p in PARTS if p.quick)}")
    arguments = parser.parse_args()
    wishes = arguments.what
    jobs = [(part, path.relative_to(ROOT)) for part in PARTS if part.quick or not arguments.quick
            for path in sorted(ROOT.glob(part.sources))]

    def meets(job: Job, wish: str) -> bool:
        return wish == job[0].name or (ROOT / job[1]).is_relative_to(Path(wish).resolve())

    for wish in wishes:
        if not any(meets(job, wish) for job in jobs):
            parser.error(f"{wish!r} names no tests")
    return [job for job in jobs if not wishes or any(meets(job, wish) for wish in wishes)]


def make(build: str, *arguments: str) -> bool:
    command = ["make", "--silent", f"BUILD={build}", *BUILDS[build], *arguments]
    return subprocess.run(command).returncode == 0


def build_for(jobs: list[Job]) -> set[str]:
    """Returns the targets that did not build."""
    broken: set[str] = set()
    for build in BUILDS:
        targets = sorted({target for part, source in jobs if part.build == build
                          for target in part.targets(source)})
        if targets:
            print(f"building in {build}/", flush=True)
            if not make(build, f"-j{CORES}", "--keep-going", *targets):
                broken.update(name for name in targets if not make(build, "--question", name))
    return broken


def run_job(job: Job, broken: set[str]) -> tuple[Counter[str], str]:
    part, source = job
    started = time.monotonic()
    if missing := part.targets(source) & broken:
        outcome = Outcome(Counter(failed=1), f"{', '.join(sorted(missing))} did not build\n")
    else:
        outcome = part.run(source, part.build)
    failed = outcome.cases["failed"]
    lines = [f"{'FAIL' if failed else 'ok':4}  {part.name:12}  {source.name:30}"
             f"{outcome.cases.total():5} cases {time.monotonic() - started:6.1f} s"]
    lines += [f"      skipped: {reason}" for reason in sorted(outcome.skip_reasons)]
    lines += [f"    | {line}" for line in outcome.output.splitlines() if failed]
    return outcome.cases, "\n".join(lines)


def main() -> int:
    jobs = choose_jobs()
    os.chdir(ROOT)
    total: Counter[str] = Counter()
    if lists := sorted({name for part, _ in jobs for name in part.packages.split()}):
        total["failed"] += subprocess.run(["scripts/install-packages", *lists]).returncode != 0
    broken = build_for(jobs)
    for name in SHARED_MODULES:
        importlib.import_module(name)
    # The workers are processes, because a process with threads cannot safely fork.
    with multiprocessing.get_context("fork").Pool(CORES) as pool:
        for cases, text in pool.imap_unordered(functools.partial(run_job, broken=broken), jobs):
            total += cases
            print(text, flush=True)
    print(summary(total))
    return 1 if total["failed"] or not jobs else 0


if __name__ == "__main__":
    sys.exit(main())
