"""The options of `cuport build` and `cuport test`."""

from __future__ import annotations

import argparse
import re
from pathlib import Path

_BUILD_SECONDS = 2 * 60 * 60
_TEST_SECONDS = 10 * 60


def _positive(text: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,5}", text):
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number from 1 to 999999")
    return int(text)


def _architecture(text: str) -> str:
    if not re.fullmatch(r"(sm_\d+[af]?|native)?", text):
        raise argparse.ArgumentTypeError(f"`{text}` is neither `native` nor a value such as sm_90")
    return text


def _folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text).resolve()


def parser_for(command: str) -> argparse.ArgumentParser:
    """`command` is "build" or "test"."""
    tests = command == "test"
    parser = argparse.ArgumentParser(
        prog=f"cuport {command}",
        usage="%(prog)s [OPTION...] [PATH]" + " [-- ARGUMENT...]" * tests,
        description="Run a project's own build, CMake or Make, for Windows, in a private copy."
        + " Then run its tests under Wine. ARGUMENTs go to CTest or to make." * tests,
        epilog=f"The exit status is 0 on success, 1 if the build{' or a test' * tests} fails, "
        "and 2 on any other failure" + ", such as having no tests" * tests + ".",
        allow_abbrev=False,
    )
    parser.set_defaults(junit=None)
    add = parser.add_argument
    # fmt: off
    add("path", nargs="?", type=Path, default=Path(), metavar="PATH",
        help="the project's folder, or its CMakeLists.txt or Makefile (default: .)")
    add("-o", "--output", type=Path, metavar="FOLDER",
        help="put the programs and their DLLs here" + " (default: in the cache)" * (not tests))
    add("--dropin", action="store_true", help="add the drop-in and its flags")
    add("--arch", type=_architecture, default="",
        help="compile for this GPU alone, such as sm_90 (default: as the build says)")
    add("--target", action="append", default=[], metavar="NAME",
        help="build this, and not the default; may be repeated")
    add("--cmake-option", action="append", default=[], metavar="=OPTION", help="give it to CMake")
    add("--make-option", action="append", default=[], metavar="=OPTION", help="give it to make")
    add("--prefix", action="append", default=[], type=_folder, metavar="FOLDER",
        help="the Windows build of a dependency, with include/, lib/ and bin/; may be repeated")
    add("--root", type=_folder, metavar="FOLDER",
        help="the folder to copy (default: the repository, or as high as the build reads)")
    add("--exclude", action="append", default=[], metavar="PATTERN",
        help="do not copy the files or folders that match; * and ? are wildcards")
    add("--clean", action="store_true", help="build from scratch")
    add("-j", "--jobs", type=_positive, metavar="N",
        help="run N commands at once (default: one for each core" + ", and one test" * tests + ")")
    add("--timeout", type=_positive, default=_BUILD_SECONDS, metavar="SECONDS",
        help="the longest that any step may take (default: %(default)s)")
    if tests:
        add("--test-timeout", type=_positive, metavar="SECONDS",
            help=f"the same for one test, or for make's test target (default: {_TEST_SECONDS})")
        add("--junit", type=Path, metavar="FILE", help="write the results as JUnit XML")
    # fmt: on
    return parser


def parse(parser: argparse.ArgumentParser, command: str, words: list[str]) -> argparse.Namespace:
    end = words.index("--") if command == "test" and "--" in words else len(words)
    given = parser.parse_args(words[:end])
    given.runs_tests = command == "test"
    if given.runs_tests:
        given.arguments = words[end + 1 :]
        given.test_timeout = given.test_timeout or min(_TEST_SECONDS, given.timeout)
    return given


def run(name, words, add_choices, engine):  # type: ignore[no-untyped-def]
    import json, os, sys, tempfile
    from . import project

    parser = parser_for(name)
    add_choices(parser)
    g = parse(parser, name, words)
    found = project.find(g.path, g.root)
    full = lambda path: str(Path(path).absolute()) if path else ""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "q").write_text(
            json.dumps(
                dict(
                    command=name,
                    program=os.environ.get("CUPORT_PROGRAM", ""),
                    result=f"{folder}/r",
                    system="cmake" if found.uses_cmake else "make",
                    build_file=str(found.build_file),
                    root=str(found.root),
                    uncopied=[str(p) for e in g.exclude for p in found.root.glob(e)],
                    compiles=[],
                    chosen=[],
                    excluded=[],
                    msvc=g.msvc,
                    cuda=g.cuda,
                    headers=list(map(full, g.headers)),
                    prefixes=list(map(str, g.prefix)),
                    dropin=g.dropin,
                    arch=g.arch,
                    torch=[],
                    python=[],
                    torch_cuda="",
                    no_cuda=False,
                    options=g.cmake_option + g.make_option,
                    targets=g.target,
                    for_preprocessor=[],
                    for_cl=[],
                    for_nvcc=[],
                    standard="",
                    clean=g.clean,
                    jobs=g.jobs or 2,
                    timeout=g.timeout,
                    test_jobs=g.jobs or 1,
                    test_timeout=getattr(g, "test_timeout", 1),
                    test_arguments=getattr(g, "arguments", []),
                    junit=full(g.junit),
                    output=full(g.output),
                    log="stdout",
                )
            )
        )
        engine(f"{folder}/q")
        result = json.loads(Path(folder, "r").read_bytes())
    print(
        *result["advice"], (result["failure"] or {}).get("message", ""), sep="\n", file=sys.stderr
    )
    print(result["output"])
    return int(result["status"] != "built")
