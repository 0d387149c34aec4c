"""--fix makes an edit only if it harms neither platform, and only where clang could see."""

from harness import CheckTest


class Withdrawn(CheckTest):
    def assert_left(self, name, source, reason, *arguments):
        """--fix changes nothing in the file, and says why."""
        before = self.write(name, source).read_bytes()
        advice = [f["advice"] for f in self.findings("--fix", *arguments)]
        self.assertEqual((self.folder / name).read_bytes(), before)
        self.assertTrue(any(reason in words for words in advice), advice)

    def test_an_edit_that_adds_an_error(self):
        source = """
            #define EXPORT_me extern "C"
            EXPORT_me int __attribute__((cold)) rare() { return 0; }
        """
        self.assert_left("a.cpp", source, "add an error on Windows at a.cpp:2")

    def test_an_edit_that_adds_an_error_on_windows_alone(self):
        (self.outside / "library.h").write_text("struct Span { long length; };\n")
        source = "#include <library.h>\nSpan span(\n    long n) {\n  return Span{n};\n}\n"
        self.assert_left("a.cpp", source, "error on Windows at a.cpp:4", f"-I{self.outside}")

    def test_an_edit_that_adds_an_error_on_windows_in_the_standard_library(self):
        source = """
            #include <cstdlib>
            #include <utility>
            template <class A, class B> void trade(A& a, B b) { std::swap(a, b); }
            void f(const char* digits) {
              long mine = 0;
              trade(mine, atol(digits));
            }
        """
        self.assert_left("a.cpp", source, "add an error on Windows")

    def test_an_edit_that_changes_a_layout(self):
        source = """
            struct Inner { Inner(); double value; };
            struct __attribute__((packed)) Outer { char tag; Inner inner; };
        """
        self.assert_left("a.cpp", source, "size, alignment or offset on Linux")

    def test_an_edit_that_changes_a_string(self):
        source = """
            #define TEXT_(x) #x
            #define TEXT(x) TEXT_(x)
            #define COUNT unsigned long
            COUNT count;
            const char* name = TEXT(COUNT);
        """
        self.assert_left("a.cpp", source, "generates other code")

    def test_an_edit_that_changes_an_exported_name(self):
        source = """
            #define EACH(X) X(short) X(long)
            #define ZERO(T) T zero_##T() { return 0; }
            EACH(ZERO)
        """
        self.assert_left("a.cpp", source, "generates other code")

    def test_an_include_that_would_come_before_a_feature_macro(self):
        self.write(
            "a.c",
            """
            #include "types.h"
            #define _GNU_SOURCE
            #include <string.h>
            void* last(const char* text) { return memrchr(text, 0, 4); }
            """,
        )
        self.assert_left(
            "types.h", "typedef long a;\ntypedef long b;\n", "error on Windows at a.c:4"
        )

    def test_an_edit_that_breaks_an_includer_which_is_not_being_checked(self):
        self.write("CMakeLists.txt", "")
        self.write("a.cpp", '#include "a.h"\n')
        self.write("b.cpp", '#define int64_t )\n#include "a.h"\n')
        self.assert_left("a.h", "extern long count;\n", "at b.cpp:1", "a.h", "a.cpp")

    def test_only_the_group_at_fault_is_withdrawn(self):
        source = """
            #include <stdint.h>
            #define TEXT(x) #x
            #define BOTH(x) (sizeof(TEXT(x)) + x)
            int f(int n) { FREE a = 1, b = BOTH((long)n); FREE c = 2; return a + b + c; }
        """
        self.assert_fixed_alike(source.replace("FREE", "long"), source.replace("FREE", "int64_t"))

    def test_the_line_numbers_and_function_names_of_asserts_hold_nothing_back(self):
        source = "#include <assert.h>\n@void f(LONG n) { assert(n > 0); }\n"
        self.assert_fixed(
            "a.cpp",
            source.replace("@", "").replace("LONG", "long"),
            source.replace("@", "#include <stdint.h>\n").replace("LONG", "int64_t"),
        )

    def test_a_branch_that_no_parse_entered(self):
        source = "#if 2 + 2 == LEVEL\nlong a;\n#endif\n"
        self.assert_left("a.cpp", source, "no parse entered")

    def test_a_name_that_such_a_branch_uses(self):
        source = """
            void f() {
              long count = 0;
            #ifdef _WIN32
              InterlockedIncrement(&count);
            #endif
            }
        """
        self.assert_left("a.cpp", source, "`count` is used at a.cpp:4")

    def test_a_name_that_goes_to_something_from_a_missing_header(self):
        source = """
            #include <absent.h>
            void f() {
              long size;
              Reader reader;
              reader.read(&size);
            }
        """
        self.assert_left("a.cpp", source, "`size` is used at a.cpp:5")

    def test_a_header_that_assembly_includes(self):
        self.write("start.S", '#include "sizes.h"\n')
        self.assert_left("sizes.h", "#define TOP (1UL << 47)\n", "start.S includes this file")

    def test_a_function_that_ctypes_calls(self):
        self.write("bind.py", "lib.tally.restype = ctypes.c_long\n")
        self.assert_left("a.c", "long tally(void) { return 1; }\n", "bind.py names `tally`")

    def test_a_format_that_is_not_a_literal(self):
        source = "#include <stdio.h>\nvoid f(const char* how, long n) { printf(how, n); }\n"
        self.assert_left("a.cpp", source, "no format that --fix can follow")

    def test_a_header_that_c_includes_gets_no_cpp(self):
        self.write("a.c", '#include "a.h"\n')
        self.write("a.cu", '#include "a.h"\n__global__ void k(float* p) { *p = kTiny; }\n')
        source = """
            static const float kTiny = 1e-9f;
            struct __attribute__((aligned(32))) Row { float x; };
            static inline int f(int n) { int a[n]; return a[0] = n; }
        """
        self.assert_left("a.h", source, "C includes this file")


class Whole(CheckTest):
    def test_literals_follow_the_overloads_and_templates_that_they_meet(self):
        source = """
            #include <stdint.h>
            template <class T> T least(T a, T b) { return a < b ? a : b; }
            void show(char);
            void show(LONG);
            LONG f(LONG a, int b) { show(<7>); return least(a, b * <2>) + 5L; }
        """
        before = source.replace("LONG", "long").replace("<7>", "7L").replace("<2>", "2L")
        after = source.replace("LONG", "int64_t").replace("<7>", "INT64_C(7)")
        self.assert_fixed_alike(before, after.replace("<2>", "INT64_C(2)"))
        self.assertEqual(self.windows_errors("a.cpp"), "")

    def test_literals_follow_inside_a_template_where_the_other_type_is_dependent(self):
        source = """
            #include <algorithm>
            #include <cstdint>
            template <class T> int f(T* at, LONG* size) { return std::max(ZERO, *at - *size); }
            template <class T> T g(T n) { return std::min(n, ZERO); }
            int h(int* at, LONG* size) { return f(at, size) + g(*size); }
        """
        before = source.replace("LONG", "long").replace("ZERO", "0L")
        after = source.replace("LONG", "int64_t").replace("ZERO", "INT64_C(0)")
        self.assert_fixed_alike(before, after)

    def test_a_definition_stays_with_its_declaration_in_another_unit(self):
        (self.outside / "library.h").write_text("void measure(long*);\n")
        defining = "#include <library.h>\nvoid get(long* out) { measure(out); }\n"
        calling = "void get(long*);\nint f() { long n; get(&n); return n > 0; }\n"
        self.write("a.cpp", defining)
        self.assert_fixed("b.cpp", calling, calling, f"-I{self.outside}")
        self.assertEqual(self.read("a.cpp"), defining)

    def test_a_format_follows_a_type_that_a_macro_names(self):
        source = """
            #include <inttypes.h>
            #include <stdio.h>
            #define INDEX long
            void f(INDEX i) { printf("%ld", i); }
        """
        after = source.replace("long", "int64_t").replace('"%ld"', '"%" PRId64')
        self.assert_fixed_alike(source, after)

    def test_a_header_in_extern_c_takes_the_include_itself(self):
        wrapper = 'extern "C" {\n#include "a.h"\n}\n'
        self.write("a.cpp", wrapper)
        self.assert_fixed("a.h", "long f();\n", "#include <stdint.h>\n\nint64_t f();\n")
        self.assertEqual(self.read("a.cpp"), wrapper)

    def test_an_accessor_is_mended_where_clang_does_not_know_the_tensor(self):
        source = "#include <stdint.h>\nvoid f(at::Tensor t) { t.data_ptr<long>(); }\n"
        self.assert_fixed("a.cpp", source, source.replace("long", "int64_t"))
