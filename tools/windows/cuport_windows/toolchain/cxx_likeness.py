"""Edits that make libc++ take and refuse what Microsoft's library does.

cxx_headers.py applies them. The names that start with _CUPORT or __cuport are defined in
headers/cxx.
"""

from __future__ import annotations

from .respelling import Replacement, after, with_header

_FROM_CXX17 = "#if _LIBCPP_STD_VER > 14\n"


def _in_cxx14(file: str, start: str = "") -> Replacement:
    """Enables the blocks for C++17 that begin with `start`."""
    return file, _FROM_CXX17 + start, "#if 1\n" + start


def _only_if(macro: str, file: str, text: str) -> Replacement:
    return file, text, f"#if {macro}\n{text}\n#endif"


def _by_pointers(file: str, name: str) -> list[Replacement]:
    return [
        (file, f"{name}.begin()", f"{name}.data()"),
        (file, f"{name}.end()", f"({name}.data() + {name}.size())"),
    ]


_ITERATORS_AS_CLASSES = [
    *(with_header(file, "cuport_iterator.h") for file in ("array", "string_view")),
    ("array", f"value_type*{' ' * 27}iterator", "__cuport_iterator<_Tp, array> iterator"),
    ("array", f"const value_type*{' ' * 21}const_i", "__cuport_iterator<const _Tp, array> const_i"),
    ("string_view", "const_pointer; //", "__cuport_iterator<const _CharT, basic_string_view>; //"),
    *(
        ("string_view", f"{start} {place};", f"{start} iterator({place});")
        for start, place in (
            ("cbegin() const _NOEXCEPT { return", "__data_"),
            ("return", "__data_ + __size_"),
        )
    ),
    # <format> takes these iterators for pointers.
    (
        "__format/format_parse_context.h",
        "typename basic_string_view<_CharT>::const_iterator",
        "const _CharT*",
    ),
    *_by_pointers("__format/format_parse_context.h", "__fmt"),
    *_by_pointers("__format/formatter_integral.h", "__array"),
    *_by_pointers("__format/formatter_integral.h", "__str"),
    *_by_pointers("__format/formatter_output.h", "__str"),
    *_by_pointers("__format/formatter_output.h", "__values"),
    *_by_pointers("__format/parser_std_format_spec.h", "__str"),
    *_by_pointers("__chrono/formatter.h", "__chrono_specs"),
]

_OTHER_TYPES = [
    ("__random/default_random_engine.h", "linear_congruential", "mersenne_twister"),
    ("__random/default_random_engine.h", "minstd_rand", "mt19937"),
    # The distributions take no integers of one byte.
    *(
        ("__random/is_valid.h", f"<{name}> : true_type", f"<{name}> : false_type")
        for name in ("int8_t", "uint8_t")
    ),
    ("__chrono/duration.h", "duration<     long,", "duration<int,"),
    (
        "__chrono/system_clock.h",
        "typedef microseconds ",
        "typedef chrono::duration<long long, ratio<1, 10000000>> ",
    ),
    # Without <array>, std::array is incomplete, also after <functional>.
    ("__functional/boyer_moore_searcher.h", "#include <array>\n", ""),
    (
        "__functional/boyer_moore_searcher.h",
        "std::array<value_type, 256> __table_;",
        "vector<value_type> __table_ = vector<value_type>(256);",
    ),
]

_IN_EVERY_STANDARD = [
    *(_in_cxx14(f"__iterator/{name}.h") for name in ("data", "empty", "size")),
    _in_cxx14("__utility/as_const.h"),
    _in_cxx14("shared_mutex"),
    _in_cxx14("__chrono/time_point.h"),
    _in_cxx14("__chrono/duration.h", "template <class _ToDuration"),
    _in_cxx14("map", "\n    template <class... _Args>"),
    _in_cxx14("unordered_map", "    template <class... _Args>"),
    _in_cxx14("__memory/shared_ptr.h", "    typedef "),
    _in_cxx14("__memory/shared_ptr.h", "    _LIBCPP_HIDE_FROM_ABI\n    __add_lvalue_reference_t"),
    _in_cxx14("__memory/shared_ptr.h", "    _LIBCPP_INLINE_VISIBILITY\n    weak_ptr<_Tp> weak_"),
    ("__memory/shared_ptr.h", "#if _LIBCPP_STD_VER >= 17", "#if 1"),
    _in_cxx14("__memory/shared_ptr.h", "template <>\n"),
    _in_cxx14("__memory/shared_ptr.h", "template <class _Tp = void>"),
]

_IN_SOME_STANDARDS = [
    *(
        (file, "#if _LIBCPP_STD_VER >= 14", "#if _HAS_CXX20")
        for file in ("barrier", "latch", "semaphore")
    ),
    _only_if(
        "_HAS_DEPRECATED_UNCAUGHT_EXCEPTION || defined(_LIBCPP_BUILDING_LIBRARY)",
        "exception",
        "_LIBCPP_FUNC_VIS bool uncaught_exception() _NOEXCEPT;",
    ),
    ("ostream", "!uncaught_exception()", "!uncaught_exceptions()"),
    (
        "__memory/shared_ptr.h",
        "bool unique() const _NOEXCEPT",
        "bool _CUPORT_UNIQUE() const _NOEXCEPT",
    ),
]

_OF_CXX20 = [
    *(with_header(file, "cuport_three_way.h") for file in ("queue", "stack")),
    *(
        (
            name,
            "container_type c;\n\npublic:",
            f"container_type c; _CUPORT_ORDERED({name})\npublic:",
        )
        for name in ("queue", "stack")
    ),
    after("deque", "{return __it + __n;}", " _CUPORT_ORDERED_BY_DISTANCE(__deque_iterator)"),
    after("sstream", "    string_type str() const;", " _CUPORT_VIEW_OF_BUFFER"),
    ("sstream", "string_type str() const {", "_CUPORT_VIEW_OF_STREAM string_type str() const {"),
]

REPLACEMENTS = [
    *_ITERATORS_AS_CLASSES,
    *_OTHER_TYPES,
    *_IN_EVERY_STANDARD,
    *_IN_SOME_STANDARDS,
    *_OF_CXX20,
]

SPELLINGS = [
    ("**", {"byte": "_CUPORT_BYTE", "version": "cuport_version.h"}),
    # These containers allocate when they are empty, so a vector that grows copies them.
    (
        "deque list map set unordered_map unordered_set",
        {f"is_nothrow_{how}_constructible": "__cuport_never" for how in ("default", "move")},
    ),
    (
        "atomic",
        {
            name: f"_CUPORT_FROM_CXX20({name})"
            for name in ("notify_all", "notify_one", "test", "wait")
        },
    ),
]
