"""The private copy follows the project, and the output folder spares the user's files."""

import os
import random
import shutil
import subprocess
import unittest
from pathlib import Path
from unittest import mock

from building import state_of
from cuport_windows.build import listing, output, workspace
from cuport_windows.build.mirror import Mirror
from cuport_windows.disk import remove
from cuport_windows.messages import Failure
from project import ProjectTest


def contents_of(top):
    def described(path):
        if path.is_symlink():
            return os.path.relpath(path.resolve(), top)
        return None if path.is_dir() else (path.read_text(), path.stat().st_mode & 0o100)

    return {str(path.relative_to(top)): described(path) for path in top.rglob("*")}


class CopyTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.root, self.copy = self.folder / "my $projéct", self.folder / "copy"
        self.root.mkdir()
        patch = mock.patch.dict(os.environ, CUPORT_WINDOWS_CACHE=str(self.root / "cache"))
        patch.start()
        self.addCleanup(patch.stop)

    def add(self, files):
        self.write({f"{self.root.name}/{name}": text for name, text in files.items()})

    def update(self, uncopied=()):
        entries = listing.entries_of(self.root, [str(self.root / each) for each in uncopied])
        self.mirror = Mirror(self.root, self.copy, self.folder / "record.json", entries)
        changes = self.mirror.changes()
        self.mirror.update(changes)
        return changes


class Copy(CopyTest):
    def change_at_random(self, top, chance, may_link_to):
        path = top.joinpath(*chance.choices(["a", "b c", "ü"], k=chance.randint(1, 3)))
        if not path.parent.is_dir() or path.parent.resolve() != path.parent:
            return
        action = chance.choice(["write", "write", "folder", "folder", "remove", "mode", "link"])
        if action == "mode":
            if path.is_file() and not path.is_symlink():
                path.chmod(path.stat().st_mode ^ 0o100)
            return
        if action != "folder" or path.is_symlink() or not path.is_dir():
            remove(path)
        if action == "write":
            path.write_text(str(chance.randrange(10)))
            os.utime(path, (1, 1))
        elif action == "folder":
            path.mkdir(exist_ok=True)
        elif action == "link":
            path.symlink_to(may_link_to / "fixed")

    def test_follows_any_changes_whatever_the_build_does_to_it(self):
        chance = random.Random(1)
        self.add({"fixed/file": "text"})
        for step in range(300):
            for _ in range(chance.randint(0, 4)):
                self.change_at_random(self.root, chance, self.root)
            before = state_of(self.root)
            self.update()
            wanted, copied = contents_of(self.root), contents_of(self.copy)
            self.assertEqual({name: copied.get(name, "absent") for name in wanted}, wanted, step)
            self.assertEqual(state_of(self.root), before, step)
            self.assertFalse(self.update(), step)
            self.change_at_random(self.copy, chance, self.root)

    def test_renames_and_deletions_leave_only_the_builds_files(self):
        self.add({"a.c": "", "old/b.c": ""})
        self.update()
        (self.copy / "a.o").touch()
        (self.root / "old").rename(self.root / "new")
        (self.root / "a.c").unlink()
        self.update()
        self.assertEqual(set(contents_of(self.copy)), {"a.o", "new", "new/b.c"})

    def test_an_edit_with_an_older_time_is_newer_than_the_products(self):
        self.add({"a.c": "1"})
        self.update()
        (self.copy / "a.o").touch()
        self.add({"a.c": "2"})
        os.utime(self.root / "a.c", (1, 1))
        self.update()
        times = [(self.copy / name).stat().st_mtime_ns for name in ("a.c", "a.o")]
        self.assertGreaterEqual(*times)

    def test_what_the_build_overwrote_stays_until_there_is_something_to_build(self):
        self.add({"config.h": "mine", "a.c": ""})
        self.update()
        (self.copy / "config.h").write_text("the build's")
        self.mirror.note_the_build()
        self.assertFalse(self.update())
        self.add({"a.c": "int n;"})
        self.assertEqual(self.update().overwritten, ["config.h"])
        self.assertEqual((self.copy / "config.h").read_text(), "mine")

    def test_no_link_leads_out_of_the_copy(self):
        self.add({"real/a": "1"})
        self.write({"outside/b": "2"})
        links = {
            "absolute": self.root / "real", "around": f"../{self.root.name}/real", "loop": "loop",
            "out": "../outside", "up": "..", "dangling": self.root / "new", "lost": "../nothing",
            "../outside/back": self.root / "real", "../outside/again": ".",
        }  # fmt: skip
        for name, target in links.items():
            (self.root / name).symlink_to(target)
        self.update()
        before = state_of(self.root), state_of(self.folder / "outside")
        for name in ("absolute/a", "around/a", "out/b", "out/back/a", "dangling", "lost"):
            (self.copy / name).write_text("written")
        self.assertEqual((state_of(self.root), state_of(self.folder / "outside")), before)
        self.assertEqual((self.copy / "real/a").read_text(), "written")

    def test_leaves_out_what_is_not_the_projects_source(self):
        self.add({
            "a.c": "int main(void) {}", "old/CMakeCache.txt": "", "env/pyvenv.cfg": "",
            "cache/part": "", "data/big.bin": "", "build/script.sh": "",
        })  # fmt: skip
        command = "cc -c a.c && cc a.o -o a && ar rc liba.a a.o && mkfifo pipe"
        subprocess.run(command, shell=True, cwd=self.root, check=True)
        output.fill(self.root / "dist/windows", "owner", {"a.exe": self.root / "a.c"})
        output.fill(self.root, "owner", dict.fromkeys(["b.exe", "build/c.exe"], self.root / "a.c"))
        self.update(["data/big.bin"])
        self.assertEqual(set(contents_of(self.copy)), {"a.c", "build", "build/script.sh", "data"})
        self.assertFalse(self.update(["data/big.bin"]))

    def test_git_reads_the_history_and_writes_only_to_the_copy(self):
        self.add({"a.c": ""})
        git = "git -c user.name=a -c user.email=a@example.com"
        command = f"git init -q && git add . && {git} commit -qm a && git tag v1"
        subprocess.run(command, shell=True, cwd=self.root, check=True)
        self.update()
        before = state_of(self.root)
        described = self.call("git", "-C", self.copy, "describe", "--tags", "--dirty").stdout
        self.call("git", "-C", self.copy, "tag", "v2")
        self.assertEqual((described, state_of(self.root)), ("v1\n", before))

    def test_an_interrupted_update_is_noticed(self):
        self.add({"a.c": ""})
        self.update()
        self.add({"b.c": ""})
        with mock.patch("shutil.copyfile", side_effect=OSError), self.assertRaises(OSError):
            self.update()
        self.assertFalse(self.mirror.is_whole)


class Workspaces(CopyTest):
    def claim(self, name, option=""):
        self.add({f"{name}/Makefile": ""})
        return workspace.claim(self.root / name / "Makefile", self.root / name, [option])

    def used(self, name, option=""):
        with self.claim(name, option) as claimed:
            return claimed.folder

    def test_old_ones_go_unless_they_are_in_use(self):
        with self.claim("busy") as busy:
            gone, old = self.used("gone"), self.used("old")
            for name in ("gone", "busy"):
                shutil.rmtree(self.root / name)
            os.utime(old / "origin", (1, 1), follow_symlinks=False)
            variants = [self.used("many", str(number)) for number in range(8)]
            self.assertEqual(set(gone.parent.iterdir()), {busy.folder, *variants[-6:]})


class Output(CopyTest):
    def fill(self, *names, owner="a"):
        output.fill(
            self.folder / "out", owner, {name: self.root / Path(name).name for name in names}
        )

    def test_replaces_and_removes_only_its_own_files(self):
        self.add({"a.exe": "1", "b.exe": "2", "c.dll": "3"})
        self.write({"out/notes": "mine"})
        self.fill("a.exe", "b.exe", "c.dll")
        self.fill("c.dll", owner="another project")
        self.add({"a.exe": "new"})
        self.fill("a.exe")
        files = {name: text for name, (text, _) in contents_of(self.folder / "out").items()}
        del files[output.RECORD]
        self.assertEqual(files, {"notes": "mine", "a.exe": "new", "c.dll": "3"})

    def test_refuses_a_file_that_is_the_users(self):
        self.add({"a.exe": "1", "b.exe": "2"})
        self.fill("a.exe")
        self.write({"out/a.exe": "edited", "out/b.exe": "mine"})
        (self.folder / "out/link").symlink_to(self.root)
        before = state_of(self.folder / "out")
        for name in ("a.exe", "b.exe", "link/a.exe"):
            self.assertRaisesRegex(Failure, f"{name} is in the way", self.fill, name)
        self.assertEqual(state_of(self.folder / "out"), before)
        self.fill()
        self.assertEqual((self.folder / "out/a.exe").read_text(), "edited")


if __name__ == "__main__":
    unittest.main()
