"""A second check takes its parses from the cache, unless anything that they read has changed."""

from harness import CheckTest

# Only a parse that takes some time is kept. This one's time grows with ROUNDS.
SLOW = """
constexpr int spin(int n) { int sum = 0; while (n > 0) sum ^= n--; return sum; }
template <int N> constexpr int kSpun = spin(100000 + N) + kSpun<N - 1>;
template <> constexpr int kSpun<0> = 0;
constexpr int kTotal = kSpun<ROUNDS>;
"""
SOURCE = """
#include <size.h>
#include <absent.h>
void use(float*);
void f() { float row[size]; use(row); }
"""


class Cache(CheckTest):
    def entries(self):
        return {path: path.stat().st_mtime_ns for path in (self.outside / "cache").rglob("check/*")}

    def test_it_serves_an_unchanged_project_and_no_other(self):
        first, second = self.outside / "first", self.outside / "second"
        first.mkdir()
        second.mkdir()
        (second / "size.h").write_text("extern int size;\n")

        def report():
            cached = self.report(f"-I{first}", f"-I{second}")
            return cached, [f["rule"] for f in cached["findings"]]

        # How much work is slow enough depends on the machine.
        for rounds in (10, 20, 40, 80, 160, 320):
            slow = SLOW.replace("ROUNDS", str(rounds))
            self.write("a.cpp", slow + SOURCE)
            fresh, rules = report()
            if self.entries():
                break
        self.assertEqual(
            (rules, fresh["missing_headers"]), (["variable-length-array"], ["absent.h"])
        )
        kept = self.entries()
        self.assertEqual(len(kept), 1)
        self.assertEqual(report()[0], fresh)
        self.assertEqual(self.entries(), kept, "the project was parsed again")

        (entry,) = kept
        entry.write_bytes(entry.read_bytes()[:-9])
        self.assertEqual(report()[0], fresh)

        (second / "size.h").write_text("const int size = 4;\n")
        self.assertEqual(report()[1], [])
        (first / "size.h").write_text("extern int size;\n")
        self.assertEqual(report()[1], ["variable-length-array"])
        (second / "absent.h").write_text("")
        self.assertEqual(report()[0]["missing_headers"], [])
        self.write("a.cpp", slow + SOURCE.replace("[size]", "[4096]"))
        self.assertEqual(report()[1], [])
