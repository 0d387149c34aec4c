"""The script of the action that runs `cuport check`, with a stand-in for the program."""

from support import ROOT, CommandTest

DEFAULTS = {"PATHS": ".", "OPTIONS": "", "SARIF_FILE": "", "FAIL_ON_FINDINGS": "true"}


class Action(CommandTest):
    def check(self, program_status, status, **inputs):
        """Returns the log, which shows the program's arguments, and the action's outputs."""
        program = self.write("cuport", f"#!/bin/sh\nprintf '[%s]' \"$@\"\nexit {program_status}\n")
        program.chmod(0o755)
        outputs = self.write("outputs", "")
        variables = {**DEFAULTS, "GITHUB_OUTPUT": str(outputs), **inputs}
        log = self.call(
            ROOT / ".github/actions/check/check.sh", program, status=status, **variables
        )
        return log, outputs.read_text()

    def test_fails_on_findings_unless_told_not_to(self):
        self.assertEqual(self.check(0, 0)[1], "found=false\n")
        self.assertEqual(self.check(1, 1)[1], "found=true\n")
        self.assertEqual(self.check(1, 0, FAIL_ON_FINDINGS="false")[1], "found=true\n")

    def test_always_fails_when_the_check_does(self):
        self.assertEqual(self.check(2, 2, FAIL_ON_FINDINGS="false")[1], "")
        self.assertIn("true or false", self.check(0, 2, FAIL_ON_FINDINGS="no")[0])

    def test_passes_paths_and_options_as_written(self):
        log, _ = self.check(0, 0, PATHS="my src\n\nlib\n", OPTIONS="--dropin\n--exclude *")
        self.assertEqual(log, "[check][--format][github][--dropin][--exclude][*][--][my src][lib]")

    def test_runs_verify_when_asked(self):
        log, outputs = self.check(1, 1, COMMAND="verify", OPTIONS="--msvc=19.27")
        self.assertEqual(log, "[verify][--format][github][--msvc=19.27][--][.]")
        self.assertEqual(outputs, "found=true\n")

    def test_builds_one_project_into_a_folder(self):
        log, outputs = self.check(0, 0, COMMAND="build", PATHS="-a b\n", OUTPUT_FOLDER="my $out")
        self.assertEqual((log, outputs), ("[build][./-a b][--output=my $out]", "found=false\n"))

    def test_tests_with_a_report_and_arguments(self):
        inputs = {"COMMAND": "test", "JUNIT_FILE": "r.xml", "OPTIONS": "--dropin -- -R fast"}
        log, outputs = self.check(1, 1, **inputs)
        self.assertEqual(log, "[test][.][--junit=r.xml][--dropin][--][-R][fast]")
        self.assertEqual(outputs, "found=true\n")
        self.assertEqual(self.check(1, 0, FAIL_ON_FINDINGS="false", **inputs)[1], "found=true\n")
        self.assertEqual(self.check(2, 2, FAIL_ON_FINDINGS="false", **inputs)[1], "")

    def test_refuses_inputs_that_are_for_another_command(self):
        self.assertIn("one path", self.check(0, 2, COMMAND="build", PATHS="a\nb")[0])
        self.assertIn("no SARIF", self.check(0, 2, COMMAND="test", SARIF_FILE="a.sarif")[0])
        self.assertIn("build and test", self.check(0, 2, JUNIT_FILE="r.xml")[0])

    def test_refuses_an_old_clang_and_an_unknown_command_before_it_installs(self):
        build = [ROOT / ".github/actions/check/build.sh", "folder"]
        for command, clang, message in (("check", "18", "19 or later"), ("fix", "19", "or test")):
            variables = {"COMMAND": command, "CLANG_VERSION": clang, "HOME": str(self.folder)}
            self.assertIn(message, self.call(*build, status=2, **variables))

    def test_writes_sarif_beside_the_annotations(self):
        self.assertIn("[github]", self.check(1, 1, SARIF_FILE="out.sarif")[0])
        self.assertIn("[sarif]", (self.folder / "out.sarif").read_text())
