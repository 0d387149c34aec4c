"""--fix and --diff. GCC judges that Linux is unchanged, and clang's Windows target the rest."""

import codecs
import os
import random
import stat
import subprocess

from harness import CUPORT, CheckTest

LIBRARY = """
    extern "C" {
    int query(long* result);
    long position();
    int set_option(int option, ...);
    void on_event(void (*handler)(long));
    }
    struct Listener { virtual void heard(long count) = 0; };
"""


class Long(CheckTest):
    def test_every_spelling_keeps_its_type(self):
        self.assert_fixed_alike(
            """
            // A long comment.
            #include <limits.h>
            #define INDEX long
            long a; long int b; unsigned long c; long unsigned int d; signed long e;
            long const unsigned f = 1; int long g; INDEX h;
            long long i; unsigned long long j; long double k; long int long l;
            const char* m = "long"; const char* n = R"(unsigned long)";
            long cast(int x) { return long(x) + (unsigned long)x + sizeof(long) + LONG_MAX; }
            """,
            """
            // A long comment.
            #include <limits.h>
            #include <stdint.h>
            #define INDEX int64_t
            int64_t a; int64_t b; uint64_t c; uint64_t d; int64_t e;
            uint64_t const f = 1; int64_t g; INDEX h;
            long long i; unsigned long long j; long double k; long int long l;
            const char* m = "long"; const char* n = R"(unsigned long)";
            int64_t cast(int x) { return int64_t(x) + (uint64_t)x + sizeof(int64_t) + INT64_MAX; }
            """,
        )

    def test_mends_the_literals_whose_width_matters(self):
        before = """
            #include <stdint.h>
            template <class T> constexpr T max(T a, T b) { return a < b ? b : a; }
            constexpr uint64_t bit(int n) { return 1UL << n; }
            static_assert(bit(40) == 0x10000000000 && ~0ul == UINT64_MAX, "");
            static_assert(4L * 1024 * 1024 * 1024 == 0x100000000 && max(int64_t{1}, 0L) == 1, "");
            int64_t same(int64_t x) { return x * 2L + (1L << 4) + 16L * 1024 + 7L + 1.5L; }
        """
        self.write("a.cpp", before)
        self.assertIn("error", self.windows_errors("a.cpp"))
        after = before.replace("1UL", "UINT64_C(1)").replace("0ul", "UINT64_C(0)")
        self.assert_fixed_alike(
            before, after.replace("(4L", "(INT64_C(4)").replace("0L", "INT64_C(0)")
        )
        self.assertEqual(self.windows_errors("a.cpp"), "")

    def test_formats_follow_their_arguments(self):
        self.assert_fixed_alike(
            """
            #include <stdio.h>
            #include <stdint.h>
            void show(long a, unsigned long* b, int64_t c, int width) {
              long read;
              sscanf("1 2", "%ld %ld", &read, &c);
              printf("100%% %*ld %08lx long %ld, %ld",
                     width, a + 1, b[0], read, c);
            #ifdef NEVER
              printf("%ld\\n", a);
            #endif
            }
            """,
            """
            #include <stdio.h>
            #include <stdint.h>
            #include <inttypes.h>
            void show(int64_t a, uint64_t* b, int64_t c, int width) {
              long read;
              sscanf("1 2", "%ld %" SCNd64, &read, &c);
              printf("100%% %*" PRId64 " %08" PRIx64 " long %ld, %" PRId64,
                     width, a + 1, b[0], read, c);
            #ifdef NEVER
              printf("%" PRId64 "\\n", a);
            #endif
            }
            """,
        )
        self.assertEqual(self.windows_errors("a.cpp"), "")

    def test_a_size_gets_a_format_that_the_device_knows(self):
        source = '#include <stdio.h>\nvoid f(size_t n) { printf("%lu %ld", n, sizeof n); }\n'
        after = source.replace('"%lu %ld"', '"%" PRIu64 " %" PRId64')
        self.assert_fixed_alike(source, after.replace("h>\n", "h>\n#include <inttypes.h>\n"))

    def test_keeps_long_where_an_outside_api_demands_it(self):
        (self.outside / "library.h").write_text(LIBRARY)
        source = """
            #include <stdint.h>
            #include <library.h>
            extern "C" long from_another_library(long* size);
            void ask(long* answer) { query(answer); }
            void handle(long count) {}
            struct Mine : Listener { void heard(long count) override {} };
            struct Record { long size; FREE id; };
            void* allocate(unsigned long long bytes);
            FREE use(Record& record, FREE n) {
              long direct, through_helper;
              query(&direct);
              ask(&through_helper);
              query(&record.size);
              long* many = (long*)allocate(n * sizeof(long));
              query(many + 1);
              long where = position();
              long timeout = 5;
              set_option(1, timeout);
              on_event(handle);
              FREE sum = direct + where;
              return sum;
            }
        """
        before, after = source.replace("FREE", "long"), source.replace("FREE", "int64_t")
        self.assert_fixed_alike(before, after, "-I", str(self.outside))
        self.assertEqual(self.windows_errors("a.cpp"), "")
        self.assertEqual(self.findings("-I", str(self.outside)), [])

    def test_keeps_code_that_lists_both_long_and_long_long(self):
        source = """
            template <class T> struct Name;
            template <> struct Name<long> {};
            template <> struct Name<long long> {};
            int put(char* out, unsigned long value);
            int put(char* buffer, unsigned long long int v);
            #define DEFINE(T) void take(T) {}
            DEFINE(long) DEFINE(long long)
            #define TEXT(...) #__VA_ARGS__
            const char* kernel = TEXT(long x;);
            bool is_wide() { return sizeof(long) == 8; }
        """
        self.assert_fixed_alike(source, source)
        self.assertEqual(self.findings(), [])

    def test_reports_what_it_cannot_mend_safely(self):
        source = """
            #define PASTE(T) T name_##T;
            #define WORD long
            unsigned WORD a;
            PASTE(long)
            void f() { long size; from_missing_header(&size); }
        """
        self.assert_fixed("a.cpp", source, source)
        advice = [f["advice"] for f in self.findings() if f["cure"] == "manual"]
        self.assertEqual(len(advice), 3)
        for reason, words in zip(advice, ["this macro", "`PASTE`", "`from_missing_header`"]):
            self.assertIn(words, reason)

    def test_a_suppressed_or_unchecked_long_holds_back_its_users(self):
        self.write("CMakeLists.txt", "")
        header = self.write("api.h", "void fill(long* out);\n")
        source = """
            #include "api.h"
            void own(long* out);  // cuport: ignore(long-width)
            void f() { long a; fill(&a); }
            void g() { long b; own(&b); }
        """
        self.assert_fixed("a.cpp", source, source, "a.cpp")
        self.assertEqual(header.read_text(), "void fill(long* out);\n")

    def test_random_declarations_compile_to_the_same_code(self):
        chooser = random.Random(6)
        lines = []
        for number in range(200):
            words = ["long"] * chooser.choice([1, 1, 2])
            words += chooser.choice([[], ["unsigned"], ["signed"]])
            words += [word for word in ("int", "const", "volatile") if chooser.random() < 0.4]
            chooser.shuffle(words)
            gap = chooser.choice([" ", "\t", " /* long */ ", "\n", " \\\n"])
            lines.append(f"void f{number}({gap.join(words)}*) {{}}")
        self.write("a.cpp", "\n".join(lines).encode())
        original = self.assembly("a.cpp")
        self.assertEqual(self.check("--fix").returncode, 0)
        self.assertEqual(self.assembly("a.cpp"), original)
        self.assertGreater(self.read("a.cpp").count("int64_t"), 100)


class Includes(CheckTest):
    def test_the_header_goes_where_it_does_no_harm(self):
        samples = {
            "guarded.h": "// Licence\n#ifndef G\n#define G\n@#ifdef X\nLONG a;\n#endif\n#endif\n",
            "ordered.cpp": "#define _GNU_SOURCE\n#include <stddef.h>\n@LONG a;\n#include <new>\n",
            "commented.h": "// Licence\n\n@\n/// The count.\nLONG a;\n",
            "present.cpp": "#include <cstdint>\nLONG a;\n",
            "optional.cpp": "#ifdef X\n#include <cstdint>\n#endif\n@LONG a;\n",
            "outer.cpp": '@\nnamespace inner {\n#include "nested.inc"\n}\n',
            "nested.inc": "LONG a;\n",
        }
        for name, text in samples.items():
            self.write(name, text.replace("@\n", "").replace("@", "").replace("LONG", "long"))
        self.check("--fix")
        for name, text in samples.items():
            expected = text.replace("@", "#include <stdint.h>\n").replace("LONG", "int64_t")
            self.assertEqual(self.read(name), expected, name)


class OtherEdits(CheckTest):
    def test_attributes_keep_their_layout(self):
        layout = (
            "int sizes[] = {alignof(A), sizeof(B), alignof(C), sizeof(D), sizeof(E), alignof(F), "
            "f(1, 2)};"
        )
        self.assert_fixed_alike(
            f"""
            #define INLINE inline __attribute__((always_inline))
            struct __attribute__((aligned(16))) A {{ char c; }};
            struct __attribute__((packed)) B {{ char c; int i; }};
            typedef struct {{ char c; }} __attribute__((__aligned__(32))) C;
            struct D {{
              char c; int i;
            }} __attribute__((packed, aligned(8)));
            struct __attribute__((packed)) E {{ char c; struct {{ char d; int i; }} inner; }};
            typedef float F __attribute__((aligned(16)));
            float buffer[4] __attribute__((aligned(64)));
            template <class T>
            static __attribute__((noinline)) T f(T x __attribute__((unused)), T y) {{ return y; }}
            void start() __attribute__((constructor));
            {layout}
            """,
            f"""
            #ifdef _MSC_VER
            #define INLINE inline
            #else
            #define INLINE inline __attribute__((always_inline))
            #endif
            struct alignas(16) A {{ char c; }};
            #pragma pack(push, 1)
            struct B {{ char c; int i; }};
            #pragma pack(pop)
            typedef struct alignas(32) {{ char c; }} C;
            #pragma pack(push, 1)
            struct alignas(8) D {{
              char c; int i;
            }};
            #pragma pack(pop)
            struct __attribute__((packed)) E {{ char c; struct {{ char d; int i; }} inner; }};
            typedef float F __attribute__((aligned(16)));
            alignas(64) float buffer[4];
            template <class T>
            [[gnu::noinline]] static T f([[maybe_unused]] T x, T y) {{ return y; }}
            void start() __attribute__((constructor));
            {layout}
            """,
        )

    def test_a_conditional_moves_out_of_a_macro_call_with_the_other_edits(self):
        self.assert_fixed_alike(
            """
            #include <stdint.h>
            #define TWICE(args...) (2 * (args))
            int f(int x) {
              return TWICE(
            #ifdef WIDE
                (long)x +
            #endif
                1);
            }
            """,
            """
            #include <stdint.h>
            #define TWICE(...) (2 * (__VA_ARGS__))
            int f(int x) {
            #ifdef WIDE
            #define F_BRANCH (int64_t)x +
            #else
            #define F_BRANCH
            #endif
              return TWICE(
                F_BRANCH
                1);
            }
            """,
        )

    def test_in_c_a_const_size_becomes_an_enumerator_where_that_means_the_same(self):
        program = """
            {rows};
            const int exported = 4;
            void use(const void*);
            void f(int n) {{
              {length};
              const int addressed = 2;
              const int partly = 5;
              const int wide = 4096;  // GCC allocates so large an array at run time.
              int a[length];
              float b[length / 8 + rows];
              float large[wide];
              int c[addressed];
              int d[partly + n];
              int e[exported];
              use(a), use(b), use(c), use(d), use(e), use(large), use(&addressed);
            }}
            """
        self.assert_fixed(
            "a.c",
            program.format(rows="static const int rows = 3", length="const int length = 64"),
            program.format(rows="enum { rows = 3 }", length="enum { length = 64 }"),
        )
        self.assertEqual(len(self.findings()), 4)

    def test_a_vector_is_only_suggested_and_only_where_every_use_allows(self):
        source = """
            #include <algorithm>
            #include <cstdio>
            int main(int n, char**) {
              int a[n + 1];
              int measured[n];
              bool flags[n];
              std::fill(a, &a[n + 1], flags[0] = true);
              printf("%d %d", a[1], int(sizeof(measured)));
            }
        """
        self.assert_fixed("a.cpp", source, source)
        self.assertIn("= suggestion: #include <vector>", self.check().stdout)
        self.assertEqual(self.follow_suggestions(), 1)
        self.assertIn("std::vector<int> a(n + 1);", self.read("a.cpp"))
        self.assertEqual(self.output_on_linux("a.cpp", "-D_GLIBCXX_ASSERTIONS"), b"1 4")

    def test_constants_and_prototypes(self):
        source = """
            static %s float kGain = 1.0f / 3;
            __device__ float f(const float* __restrict__ p) { return *p * kGain; }
            __device__ float f(const float*%s p);
        """
        self.assert_fixed("a.cu", source % ("const", ""), source % ("constexpr", " __restrict"))


class Files(CheckTest):
    def test_keeps_encoding_mark_and_line_ends(self):
        before = "#include <stddef.h>\n// naïve\n#define WIDE \\\nlong\nlong é;"
        after = before.replace("long", "int64_t").replace("h>\n", "h>\n#include <stdint.h>\n")
        forms = {
            "utf8": lambda text: text.encode(),
            "marked": lambda text: codecs.BOM_UTF8 + text.encode(),
            "latin1": lambda text: text.encode("latin-1"),
            "crlf": lambda text: text.replace("\n", "\r\n").encode(),
            "cr": lambda text: text.replace("\n", "\r").encode(),
            "utf16le": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
            "utf16be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
        }
        for name, encode in forms.items():
            self.write(f"{name}.cpp", encode(before))
        self.assertEqual({(f["line"], f["column"]) for f in self.findings()}, {(4, 1), (5, 1)})
        self.check("--fix")
        for name, encode in forms.items():
            self.assertEqual((self.folder / f"{name}.cpp").read_bytes(), encode(after), name)

    def test_replaces_a_file_whole_keeping_its_mode_and_links_to_it(self):
        path = self.write("a.cpp", "long a;\n")
        path.chmod(0o750)
        (self.folder / "link.cpp").symlink_to("a.cpp")
        clean = self.write("clean.cpp", "int a;\n").stat()
        with path.open() as reader:
            self.check("--fix", "link.cpp", ".")
            self.assertEqual(reader.read(), "long a;\n")
        self.assertIn("int64_t a;", self.read("a.cpp"))
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o750)
        self.assertTrue((self.folder / "link.cpp").is_symlink())
        self.assertEqual((self.folder / "clean.cpp").stat().st_mtime_ns, clean.st_mtime_ns)
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.cpp", "clean.cpp", "link.cpp"])

    def test_the_diff_changes_nothing_and_applies_to_what_fix_writes(self):
        far_apart = "long a;\r\n" + "// same\r\n" * 9 + "long b;"
        path = self.write("two words/a.cpp", far_apart.encode())
        patch = subprocess.run([CUPORT, "check", "--diff"], cwd=self.folder, capture_output=True)
        self.assertEqual((patch.returncode, path.read_bytes()), (1, far_apart.encode()))
        self.check("--fix")
        fixed = path.read_bytes()
        path.write_bytes(far_apart.encode())
        apply = ["git", "apply", "--whitespace=nowarn"]
        subprocess.run(apply, input=patch.stdout, cwd=self.folder, check=True)
        self.assertEqual(path.read_bytes(), fixed)
