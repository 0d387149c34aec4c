"""`cuport vendor`: the copy builds by itself, and updating it loses nothing."""

import os
import shutil
import sys

from support import CUPORT, KERNEL, KERNEL_ERROR, NVCC, ROOT, CommandTest, needs_nvcc

COPY = "third party/cuport"
HEADER = f"{COPY}/include/cuport/dropin.hpp"
MANIFEST = f"{COPY}/cuport-vendored.txt"


class Vendor(CommandTest):
    def setUp(self):
        super().setUp()
        self.call(CUPORT, "vendor", COPY)

    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def as_an_older_release(self):
        """Its headers are those of another prefix, with one that today's release lacks."""
        prefix = self.folder / "older"
        for part in ("compat/include", "math"):
            shutil.copytree(ROOT / part, prefix / part)
        self.write("older/math/include/cuport/gone.hpp", "")
        self.write("older/math/include/cuport/dropin.hpp", "#include <cuport/gone.hpp>\n")
        self.call(CUPORT, "vendor", COPY, CUPORT_PREFIX=str(prefix))
        shutil.rmtree(prefix)
        self.assertTrue((self.folder / COPY / "include/cuport/gone.hpp").exists())

    @needs_nvcc
    def test_cmake_builds_with_the_copy_alone(self):
        self.write("k.cu", KERNEL)
        self.write(
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.24)\nproject(demo CUDA)\n"
            f'add_subdirectory("{COPY}")\nadd_library(plain OBJECT k.cu)\n'
            "add_library(cured OBJECT k.cu)\ntarget_link_libraries(cured PRIVATE cuport::dropin)\n",
        )
        cmake = os.environ["CMAKE"]
        self.call(cmake, "-S.", "-Bbuild", "-GNinja", "-DCMAKE_CUDA_ARCHITECTURES=75", CUDACXX=NVCC)
        self.assertIn(
            KERNEL_ERROR, self.call(cmake, "--build", "build", "-t", "plain", status=None)
        )
        self.assertNotIn(str(ROOT), self.call(cmake, "--build", "build", "-v", "-t", "cured"))

    def test_the_copy_has_its_licence_and_every_header_that_it_names(self):
        self.assertEqual(
            (self.folder / COPY / "LICENSE").read_text(), (ROOT / "LICENSE").read_text()
        )
        include = self.folder / COPY / "include"
        self.assertTrue((include / "cuport/dropin/unistd.h").exists())
        self.assertTrue((include / "cuport/detail/posix/sys_stat.hpp").exists())
        code = "import cuport_dropin; print(cuport_dropin.get_include())"
        self.assertEqual(
            self.call(sys.executable, "-Bc", code, PYTHONPATH=COPY).strip(), str(include)
        )

    def test_a_second_run_changes_nothing_even_after_git_changed_the_line_ends(self):
        for path, data in self.contents().items():
            path.write_bytes(data.replace(b"\n", b"\r\n"))
        before = self.contents()
        self.assertIn("up to date", self.call(CUPORT, "vendor", COPY + "/"))
        self.assertEqual(self.contents(), before)

    def test_an_older_copy_is_updated_and_other_files_stay(self):
        self.write(f"{COPY}/NOTES.md", "mine")
        fresh = self.contents()
        self.as_an_older_release()
        self.assertIn("Updated", self.call(CUPORT, "vendor", COPY))
        self.assertEqual(self.contents(), fresh)

    def test_local_changes_are_refused_until_forced(self):
        fresh = self.contents()
        self.as_an_older_release()
        self.write(HEADER, "// mine\n")
        before = self.contents()
        self.assertIn(HEADER, self.call(CUPORT, "vendor", COPY, status=1))
        self.assertEqual(self.contents(), before)
        self.call(CUPORT, "vendor", "--force", COPY)
        self.assertEqual(self.contents(), fresh)

    def test_bad_folders_and_a_damaged_list_are_refused(self):
        self.write("src/CMakeLists.txt", "mine")
        with (self.folder / MANIFEST).open("a") as manifest:
            manifest.write("0123456789abcdef ../../src/CMakeLists.txt\n")
        before = self.contents()
        self.assertIn("folder of its own", self.call(CUPORT, "vendor", "src", status=2))
        self.assertIn("folder of its own", self.call(CUPORT, "vendor", "--force", ".", status=2))
        self.assertIn("is a file", self.call(CUPORT, "vendor", HEADER, status=2))
        self.assertIn("name one folder", self.call(CUPORT, "vendor", status=2))
        self.assertIn("within the folder", self.call(CUPORT, "vendor", "--force", COPY, status=2))
        self.assertEqual(self.contents(), before)
