"""`cuport windows run`. The same source, built for Linux, shows how a program should behave."""

import os
import pty
import random
import select
import signal
import subprocess
import tempfile
import time
import unittest
import uuid
from pathlib import Path

from project import CUPORT, INPUTS, ProjectTest

SOURCE = INPUTS / "programs/endings.cpp"
PIPE = subprocess.PIPE


def line_with(text):
    return next(n for n, line in enumerate(SOURCE.read_text().splitlines(), 1) if text in line)


def processes_marked(mark):
    def is_marked(environment):
        try:
            return mark.encode() in environment.read_bytes()
        except OSError:
            return False

    return [each.parent for each in Path("/proc").glob("[0-9]*/environ") if is_marked(each)]


class Run(ProjectTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="größe $1 ")
        cls.addClassCleanup(folder.cleanup)
        cls.linux = [f"{folder.name}/linux"]
        cls.under_wine = [CUPORT, "windows", "run", f"{folder.name}/endings.exe"]
        for command in (
            [os.environ["CXX"], "-pthread", SOURCE, "-o", "linux"],
            [CUPORT, "windows", "cl", "/EHsc", SOURCE],
        ):
            subprocess.run(command, cwd=folder.name, check=True)

    def assert_same(self, observe):
        self.assertEqual(observe(self.under_wine), observe(self.linux))

    def test_ends_with_the_status_or_the_signal_that_linux_gives(self):
        tasks = "exit 0, exit 3, exit -1, _Exit, null, thread, divide, recurse, throw, assert"
        for task in tasks.split(", "):
            with self.subTest(task):
                self.assert_same(
                    lambda program, task=task: subprocess.run(
                        [*program, *task.split()], cwd=self.folder, capture_output=True
                    ).returncode
                )

    def test_a_crash_shows_its_cause_and_its_source_lines(self):
        for task, cause, line in (
            ("null", "access violation writing address 0x0", "The fault."),
            ("null", "#1 main at", '"null"'),
            ("thread", "#0 write_through", "The fault."),
            ("recurse", "stack overflow", "int recurse"),
            ("throw", "std::out_of_range: no such thing", '"throw"'),
            ("assert", "count == 0", '"assert"'),
        ):
            with self.subTest(task):
                said = self.call(*self.under_wine, task, status=None).stderr
                self.assertIn(cause, said)
                self.assertIn(f" at {SOURCE}:{line_with(line)}", said)

    def test_a_fault_that_the_program_handles_is_no_crash(self):
        self.write({"a.c": """
            static void fault(int* volatile pointer) { *pointer = 0; }
            int main(void) { __try { fault(0); } __except (1) { return 4; } }"""})  # fmt: skip
        self.windows("cl", "a.c")
        self.assertEqual(self.windows("run", "a.exe", status=4), "")

    def test_arguments_stay_text(self):
        chance = random.Random(21)
        words = [
            "".join(chance.choices("a \t\"'\\%*$&^", k=chance.randrange(6))) for _ in range(300)
        ]
        words += ["--help", "--", "--cuda=1", "%PATH%"]
        self.assert_same(lambda program: self.call(*program, "arguments", *words).stdout)

    def test_streams_carry_any_bytes_through_pipes_and_files(self):
        given = random.Random(21).randbytes(300_000)

        def through_pipes(program):
            done = subprocess.run([*program, "copy"], input=given, capture_output=True)
            return done.stdout, done.stderr

        def through_files(program):
            (self.folder / "in").write_bytes(given)
            script = '{ echo before; "$@"; echo after; } <in >log 2>&1; "$@" <in >>log 2>&1'
            self.call("sh", "-c", script, "sh", *program, "copy")
            return (self.folder / "log").read_bytes()

        self.assert_same(through_pipes)
        self.assert_same(through_files)

    def test_a_closed_pipe_ends_the_program(self):
        def observe(program):
            with subprocess.Popen([*program, "yes"], stdout=PIPE) as process:
                process.stdout.readline()
                process.stdout.close()
                return process.wait(60)

        self.assert_same(observe)

    def test_signals_end_it_unless_it_handles_them(self):
        for task, number, send in (
            ("wait", signal.SIGINT, os.kill),
            ("wait", signal.SIGINT, os.killpg),
            ("handle", signal.SIGINT, os.killpg),
            ("wait", signal.SIGTERM, os.kill),
        ):

            def observe(program, task=task, number=number, send=send):
                # A shell has its background jobs ignore SIGINT.
                command = ["env", "--default-signal", *program, task]
                with subprocess.Popen(command, stdout=PIPE, start_new_session=True) as process:
                    process.stdout.readline()
                    send(process.pid, number)
                    return process.wait(30)

            with self.subTest(task=task, number=number, send=send):
                self.assert_same(observe)

    def test_ctrl_c_ends_it_while_it_starts(self):
        mark = uuid.uuid4().hex
        command = ["env", "--default-signal", f"MARK={mark}", *self.under_wine, "wait"]
        # Each process that Wine starts is another stage of the start.
        for count in range(2, 7):
            with self.subTest(count), subprocess.Popen(command, stdout=PIPE) as process:
                while len(processes_marked(mark)) < count:
                    if select.select([process.stdout], [], [], 0)[0]:
                        break
                process.send_signal(signal.SIGINT)
                self.assertIn(process.wait(20), (-signal.SIGINT, 128 + signal.SIGINT))

    def test_ctrl_c_on_a_terminal_ends_it(self):
        def observe(program):
            child, terminal = pty.fork()
            if child == 0:
                os.execvp("env", ["env", "--default-signal", *program, "wait"])
            shown = b""
            while b"waiting" not in shown:
                shown += os.read(terminal, 1000)
            os.write(terminal, b"\x03")
            status = os.waitpid(child, 0)[1]
            os.close(terminal)
            return status

        self.assert_same(observe)

    def test_a_terminal_gives_lines_and_their_end_and_shows_long_lines_whole(self):
        def observe(program):
            terminal, its_other_end = pty.openpty()
            streams = dict.fromkeys(("stdin", "stdout", "stderr"), its_other_end)
            with subprocess.Popen([*program, "copy"], **streams) as process:
                shown = b""
                for awaited, typed in ((b"first\r\n", b"x" * 300 + b"\n"), (b"x\r\nx", b"\x04")):
                    while awaited not in shown:
                        self.assertTrue(select.select([terminal], [], [], 30)[0], shown)
                        shown += os.read(terminal, 1000)
                    os.write(terminal, typed)
                status = process.wait(30)
            while select.select([terminal], [], [], 0.2)[0]:
                shown += os.read(terminal, 1000)
            os.close(terminal)
            os.close(its_other_end)
            return status, shown

        self.assert_same(observe)

    def test_nothing_outlives_it(self):
        mark = uuid.uuid4().hex
        self.call(*self.under_wine, "orphan", mark, MARK=mark, TMPDIR=str(self.folder))
        self.assertEqual((processes_marked(mark), os.listdir(self.folder)), ([], []))

        variables = {**os.environ, "MARK": mark, "TMPDIR": str(self.folder)}
        with subprocess.Popen(
            [*self.under_wine, "parent", mark], stdout=PIPE, env=variables
        ) as run:
            run.stdout.readline()
            self.assertGreater(len(processes_marked(mark)), 3)
            run.kill()
        deadline = time.monotonic() + 20
        while processes_marked(mark) and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertEqual(processes_marked(mark), [])

    def test_a_program_that_linux_kills_has_not_succeeded(self):
        mark = uuid.uuid4().hex
        command, variables = [*self.under_wine, "wait"], {**os.environ, "MARK": mark}
        with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, env=variables) as process:
            process.stdout.readline()
            for each in processes_marked(mark):
                if (each / "comm").read_text() == "endings.exe\n":
                    os.kill(int(each.name), signal.SIGKILL)
            self.assertEqual(process.wait(30), -signal.SIGKILL)

    def test_names_a_missing_dll_and_a_missing_function(self):
        self.write({
            "lib/part.c": "__declspec(dllexport) int NAME(void) { return 6; }",
            "a.c": "int wanted(void); int main(void) { return wanted(); }",
        })  # fmt: skip
        self.windows("cl", "/LD", "/DNAME=wanted", "lib/part.c", "/Felib/")
        self.windows("cl", "a.c", "lib/part.lib")
        self.assertIn("without part.dll", self.windows("run", "a.exe", status=127))
        self.windows("run", "a.exe", status=6, CUPORT_DLL_PATH="lib")
        self.windows("cl", "/LD", "/DNAME=other", "lib/part.c")
        self.assertIn("wanted, which part.dll lacks", self.windows("run", "a.exe", status=None))

    def test_refuses_what_is_no_windows_program(self):
        self.write({"empty.exe": "", "part.c": "int n;"})
        (self.folder / "cut.exe").write_bytes(Path(self.under_wine[-1]).read_bytes()[:5000])
        self.windows("cl", "/LD", "part.c")
        for name, reason in (
            ("absent.exe", "is not a file"),
            ("empty.exe", "not a whole program"),
            ("cut.exe", "not a whole program"),
            (self.linux[0], "not a whole program"),
            ("part.dll", "is a DLL"),
        ):
            with self.subTest(name):
                self.assertIn(reason, self.failure("windows", "run", name))


if __name__ == "__main__":
    unittest.main()
