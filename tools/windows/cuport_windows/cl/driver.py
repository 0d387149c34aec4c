"""Does what cl.exe would: preprocesses with its macros, then compiles that text with clang-cl.

The two steps keep the source from seeing clang: it finds no __clang__ and no __has_builtin.
"""

from __future__ import annotations

import contextlib
import os
import re
from typing import NamedTuple

from . import intrinsics, macros, strictness, visibility
from .options import Options
from .preprocessed import Preprocessed
from .programs import Outcome, run_program, unescaped
from .reading import Unit
from .review import Review, of_preprocessing

_PRELUDE = os.path.join(os.path.dirname(__file__), "prelude.h")
_CLANG_ONLY_MACROS = """
    __has_builtin __has_constexpr_builtin __has_attribute __has_feature __has_extension
    __has_declspec_attribute __has_warning __has_embed __has_c_attribute __is_identifier
    __has_include_next __STDC_VERSION__ __STDC_UTF_16__ __STDC_UTF_32__ __BASE_FILE__ __FILE_NAME__
    __INCLUDE_LEVEL__"""
# clang would turn `__pragma` into a directive, in places where NVIDIA's front end takes none.
_HIDDEN_PRAGMA = b"__cuport_pragma"
# clang drops an unused variable, even the one whose section registers the kernels.
_REGISTRATION = re.compile(rb'(__declspec\(allocate\("\.CRT\$XC\w"\)\))')
# NVIDIA's front end drops the keyword from `f.template operator()<T>()`, and clang needs it.
_TEMPLATE_CALL_OPERATOR = re.compile(rb"(\.|->)(operator\(\)< )")
# The options that clang-cl takes as they are.
_FOR_CODE_GENERATION = (
    "GR-?", "J", "arch:(AVX2?|AVX512)", "fp:(fast|precise|strict)", "EHa", "Zp(1|2|4|8|16)?", "Zl",
    "G[dv]", "vd[012]",
)  # fmt: skip
# From this version, cl.exe fuses a multiplication and an addition only when it is asked to.
_FIRST_WITHOUT_CONTRACTION = 1930
# nvcc warns of signs, shifts, bit fields, dllimport and the like in libc++ and in MinGW's headers.
_QUIET = b"""
#pragma nv_diagnostic push
#pragma nv_diag_suppress 63,68,108,174,177,186,221,375,940,1397,1770,2908"""
# nvcc's front end writes the host's part of a CUDA file under such a name.
_WRITTEN_BY_NVCC = (".cudafe1.cpp", ".cudafe1.stub.c", ".stub.c", ".reg.c", "link.stub")


class Setup(NamedTuple):
    """What stays the same from one file to the next."""

    clang: str
    version: int
    """The value of _MSC_VER."""
    system_folders: list[str]
    stand_in_folders: list[str]
    """Those of them that stand in for Microsoft's."""
    any_case: str
    """The library that toolchain/any_case.py provides."""
    intrinsics: str
    """The folder that toolchain/intrinsics.py provides."""
    has_only_msvcp_dll: bool = False
    """The headers are Microsoft's, but of its C++ library there is only the redistributable DLL."""
    is_for_running: bool = True
    """Whether the objects are optimised, and have their source lines."""


def _common_flags(setup: Setup, options: Options, source: str) -> list[str]:
    """The flags of both steps, as clang's GCC-style driver spells them."""
    flags = [
        f"-fms-compatibility-version={setup.version // 100}.{setup.version % 100}",
        "-undef", "-fno-caret-diagnostics", "-fno-diagnostics-fixit-info", "-ferror-limit=200",
        "-ftemplate-backtrace-limit=0", "-fdiagnostics-format=clang",
        *(["-fopenmp"] if options.has_openmp else []),
    ]  # fmt: skip
    if options.is_c(source):
        return [*flags, "-std=c17"]
    # The words `and` and `or` are operators only in standard C++.
    words = "-fno-operator-names" if options.is_permissive else "-foperator-names"
    return [*flags, f"-std=c++{options.standard}", words]


def _runtime(setup: Setup, options: Options) -> str:
    return "MD" if setup.has_only_msvcp_dll else options.last("M[DT]d?") or "MT"


def _code_options(setup: Setup, options: Options) -> list[str]:
    """What shapes the machine code, in clang-cl's spelling."""
    kept = [_runtime(setup, options), *filter(None, map(options.last, _FOR_CODE_GENERATION))]
    # Unless /EHs says that C functions may throw, they are taken not to.
    kept += [] if options.has("EHa") else ["EHs" if options.has("EHs") else "EHsc"]
    is_old = setup.version < _FIRST_WITHOUT_CONTRACTION
    if not (is_old or options.last("fp:(fast|contract)")):
        kept.append("clang:-ffp-contract=off")
    if setup.is_for_running:
        kept += options.every("O.+")
        kept += ["Z7"] if options.last("Z[7iI]") else ["gcodeview", "gline-tables-only"]
    return [f"-{each}" for each in kept]


def _as_nvcc_wants_it(setup: Setup, text: bytes) -> bytes:
    """Names only real files in #line, and keeps nvcc's warnings out of the stand-in headers."""
    made_up = (b"<built-in>", b"<command line>", os.fsencode(_PRELUDE))
    stand_ins = tuple(os.fsencode(each + "/") for each in setup.stand_in_folders)
    was_in_stand_in = False

    def replace(directive: re.Match[bytes]) -> bytes:
        nonlocal was_in_stand_in
        path = unescaped(directive[1])
        if path in made_up:
            return b""
        is_in_stand_in = path.startswith(stand_ins)
        pragmas = b""
        if is_in_stand_in != was_in_stand_in:
            pragmas = _QUIET if is_in_stand_in else b"\n#pragma nv_diagnostic pop"
        was_in_stand_in = is_in_stand_in
        return pragmas + directive[0].replace(directive[1], path)

    return re.sub(rb'\n#line \d+ "([^\n]*)"(?=\n)', replace, text)


def preprocess(setup: Setup, options: Options, source: str, folder: str, for_nvcc: bool) -> Outcome:
    errors = dict(strictness.PREPROCESSOR_ERRORS)
    if not macros.has_standard_preprocessor(options, source):
        errors.update(strictness.TRADITIONAL_PREPROCESSOR_ERRORS)
    defined = macros.predefined(options, source, setup.version, _runtime(setup, options))
    if setup.has_only_msvcp_dll:
        defined["_USE_STD_VECTOR_ALGORITHMS"] = "0"  # They are in a static library.
    if source.endswith(_WRITTEN_BY_NVCC):
        defined["_CUPORT_WRITTEN_BY_NVCC"] = "1"
    command = [
        setup.clang, "--target=x86_64-pc-windows-msvc", "-E", "-nostdinc",
        *_common_flags(setup, options, source), "-xc" if options.is_c(source) else "-xc++",
        "-Wno-everything", "-Wmacro-redefined", *(f"-Werror={name}" for name in errors),
        *(f"-U{name}" for name in (*_CLANG_ONLY_MACROS.split(), "__pragma", *defined)),
        *(f"-D{name}={value}" for name, value in defined.items()),
        f"-D__pragma={_HIDDEN_PRAGMA.decode()}", "-include", _PRELUDE, *options.for_preprocessor,
        *(f"-isystem{each}" for each in setup.system_folders),
        *(["-fuse-line-directives"] if for_nvcc else []), *(["-P"] if options.has("EP") else []),
        os.path.join("." if source.startswith(("-", "@")) else "", source),
    ]  # fmt: skip
    outcome = run_program(command, folder, any_case=setup.any_case)
    text = outcome.output.replace(_HIDDEN_PRAGMA, b"__pragma")
    if outcome.diagnostics:
        outcome = of_preprocessing(outcome, text, setup.stand_in_folders, options, folder, errors)
    is_for_compiler = for_nvcc or not options.only_preprocesses
    if is_for_compiler and setup.version >= visibility.FIRST_VERSION:
        text = visibility.hide_undeclared(text, options.standard, setup.stand_in_folders)
    return outcome._replace(output=_as_nvcc_wants_it(setup, text) if for_nvcc else text)


def _compile_command(setup: Setup, options: Options, source: str, flags: list[str]) -> list[str]:
    is_c = options.is_c(source)
    # A template's body is read where it is instantiated, unless the lookup has two phases.
    is_delayed = (
        not options.conforms("twoPhase", not options.is_permissive) or options.is_permissive
    )
    is_delayed |= source.endswith(_WRITTEN_BY_NVCC)
    flags = [*flags, f"-f{'' if is_delayed else 'no-'}delayed-template-parsing"]
    flags += _common_flags(setup, options, source)
    return [
        setup.clang, "--driver-mode=cl", "--target=x86_64-pc-windows-msvc", "-X", "-GS-",
        "-TC" if is_c else "-TP", "-mcx16", "-Wno-delayed-template-parsing-in-cxx20",
        *_code_options(setup, options), *(f"-clang:{flag}" for flag in flags), *options.for_clang,
    ]  # fmt: skip


def compile_text(
    setup: Setup, options: Options, source: str, text: bytes, folder: str, destination: str
) -> Outcome:
    """Compiles what `preprocess` made of `source`. Without a destination it only checks it."""
    is_c, is_nvccs = options.is_c(source), source.endswith(_WRITTEN_BY_NVCC)
    flags = strictness.builtin_flags(text)
    if is_nvccs:
        # NVIDIA's front end has judged this code, and rewritten it for cl.exe's lenient templates.
        text = _REGISTRATION.sub(rb"\1 __attribute__((used))", text)
        text = _TEMPLATE_CALL_OPERATOR.sub(rb"\1template \2", text)
    else:
        flags += strictness.keyword_flags(setup.version, is_c)
    unit = Unit(setup.version, is_c, is_nvccs)
    review = Review(Preprocessed(text, setup.stand_in_folders), options, folder, unit)
    start = _compile_command(setup, options, source, flags + review.flags())
    start += [f"-clang:{each}" for each in strictness.NOISE if options.wants_clangs_warnings]
    command = [*start, *(["-c", f"-Fo{destination}"] if destination else ["-Zs"]), "-"]
    if destination:
        try:
            command += intrinsics.flags(setup.intrinsics, command, text, folder)
        except intrinsics.RefusalError as refusal:
            return Outcome(False, b"", os.fsencode(f"{source}: error: {refusal}\n"))

    def check(changed: bytes, more: list[str]) -> Outcome:
        return run_program([*start, *(f"-clang:{f}" for f in more), "-Zs", "-"], folder, changed)

    outcome = review.run(lambda changed: run_program(command, folder, changed), check)
    if destination and not outcome.succeeded:
        with contextlib.suppress(OSError):
            os.remove(os.path.join(folder, destination))
    return outcome._replace(diagnostics=visibility.explained(outcome.diagnostics))
