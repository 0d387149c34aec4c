"""Each rule's own example is a test of it, and the manual's page is made from the rules."""

import re

from harness import ROOT, CheckTest

EXAMPLE = re.compile(
    r"Before, in `(?P<file>[^`]+)`(?:, with `(?P<options>[^`]+)`)?:\n\n"
    r"```\S+\n(?P<before>.*?)```\n\nAfter:\n\n```\S+\n(?P<after>.*?)```\n",
    re.DOTALL,
)


def spelt_out(page):
    return re.sub(r"\[(\d+) letters\]", lambda count: "a" * int(count[1]), page)


class Examples(CheckTest):
    def rules(self):
        return [line.split()[0] for line in self.check("--list-rules").stdout.splitlines()]

    def test_each_file_in_rules_is_the_rule_of_its_name(self):
        files = (ROOT / "tools/src/check/rules").glob("*.cpp")
        self.assertEqual(
            self.rules(),
            sorted(path.stem.replace("_", "-") for path in files if path.stem != "rule"),
        )

    def test_before_is_reported_after_is_not_and_fix_leads_from_one_to_the_other(self):
        for rule in self.rules():
            with self.subTest(rule):
                self.setUp()
                example = EXAMPLE.search(spelt_out(self.check("--explain", rule).stdout))
                name, options = (
                    example["file"],
                    [f"--enable={rule}", *(example["options"] or "").split()],
                )
                self.write(name, example["after"].encode())
                self.assertNotIn(rule, [f["rule"] for f in self.findings(*options)])
                self.write(name, example["before"].encode())
                cures = {f["cure"] for f in self.findings(*options) if f["rule"] == rule}
                self.assertEqual(len(cures), 1)
                if cures == {"fix"}:
                    self.check("--fix", *options)
                    self.assertEqual(self.read(name), example["after"])

    def test_the_manual_is_what_the_rules_say(self):
        self.assertEqual(
            (ROOT / "docs/rules.md").read_text(),
            self.check("--explain", "all").stdout,
            "run: cuport check --explain all > docs/rules.md",
        )

    def test_explaining_an_unknown_rule_fails(self):
        result = self.cuport("check", "--explain", "lung-width")
        self.assertEqual(result.returncode, 2)
        self.assertIn("no rule `lung-width`", result.stderr)
