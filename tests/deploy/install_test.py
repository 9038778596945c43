"""What `cmake --install`, CPack and the archive's script make, used as a stranger would use it."""

import json
import re
import unittest
import zipfile
from collections import Counter
from pathlib import Path

from installation import BUILD, BUILT, PROGRAMS, SOURCE, Installation


def descendants(pid: int) -> list[int]:
    children = [int(child) for task in Path(f"/proc/{pid}/task").iterdir()
                for child in (task / "children").read_text().split()]
    return [pid, *(each for child in children for each in descendants(child))]


class Tree(Installation):
    def test_runs_through_a_link_on_the_path_after_it_is_moved(self) -> None:
        self.call(["cmake", "--install", BUILD, "--prefix", "/opt/50% vix"], DESTDIR=str(self.root / "stage"))
        self.assertEqual([each.name for each in (self.root / "stage").glob("*/*")], ["50% vix"])
        moved = (self.root / "stage/opt/50% vix").rename(self.root / "moved")
        (self.prefix / "bin").mkdir(parents=True)
        (self.prefix / "bin/vixclient").symlink_to(moved / "bin/vixclient")
        self.assert_does_the_main_job("vixclient")

        versions = {self.call([moved / "bin" / name, "--version"]).removeprefix(name) for name in PROGRAMS}
        self.assertEqual(len(versions), 1)
        self.assertRegex(versions.pop(), r"^ \d+\.\d+\.\d+, build [0-9a-f]{16}\n$")
        for unit in "vixserver", "vixworker@":
            self.assertIn(f'ExecStart="/opt/50%% vix/bin/{unit.rstrip("@")}" ',
                          (moved / f"lib/systemd/system/{unit}.service").read_text())
        self.assertIn("vix_blender/vix/__init__.py", zipfile.ZipFile(moved / "share/vix/vix_blender.zip").namelist())
        script = "import vix; vix.Client().retopo('raw.glb', quads=400, resolution=128).save('python.glb')"
        self.call(["/usr/bin/python3", "-c", script], PYTHONPATH=str(moved / "lib/python3/dist-packages"),
                  VIX_HOME="installed")
        self.assertEqual((self.root / "python.glb").read_bytes(), (self.root / "installed.glb").read_bytes())


class Examples(Installation):
    def configure(self, source: Path, *options: str) -> list[str | Path]:
        return ["cmake", "-G", "Ninja", "-S", source, "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}", *options]

    def build(self, example: str, *options: str) -> None:
        self.install("programs", "development")
        self.call(self.configure(self.prefix / "share/doc/vix/examples" / example, *options))
        self.call(["cmake", "--build", "build"])

    def test_the_kernel_needs_no_grpc(self) -> None:
        self.build("kernel", "-DCMAKE_DISABLE_FIND_PACKAGE_gRPC=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_Protobuf=ON")
        faces = [line.split()[1:] for line in self.call([self.root / "build/remesh"]).splitlines() if line[0] == "f"]
        self.assertAlmostEqual(len(faces), 500, delta=50)
        edges = Counter((face[i - 1], face[i]) for face in faces for i in range(4))
        self.assertTrue(all(count == edges[b, a] == 1 for (a, b), count in edges.items()))
        vertices = {corner for face in faces for corner in face}
        self.assertEqual(len(vertices) - len(edges) // 2 + len(faces), 0)  # Euler's number of a ring.

        headers = sorted((self.prefix / "include/vix/kernel").rglob("*.h"))
        (self.root / "all.cc").write_text("".join(f'#include "{header}"\n' for header in headers))
        self.call(["c++", "-std=c++20", "-fsyntax-only", f"-I{self.prefix}/include", "all.cc"])

    def test_the_client_starts_the_server_on_the_path(self) -> None:
        self.build("client")
        self.stop_server_later()
        self.call(["vixsample", "raw.obj", "--triangles", "5000"])
        self.assertIn(" quads from ", self.call([self.root / "build/submit", "raw.obj", "library.glb"]))
        job = json.loads(self.call(["vixclient", "submit", "retopo", "raw.obj", "-o", "command.glb", "--quads=1000",
                                    "--json"]))
        self.assertTrue(job["cached"])
        self.assertEqual((self.root / "library.glb").read_bytes(), (self.root / "command.glb").read_bytes())

    def test_says_what_it_lacks(self) -> None:
        self.install("development")
        for request, complaint in (("9.0", "compatible"), ("COMPONENTS server", "no server"),
                                   ("COMPONENTS client", "needs the package gRPC")):
            (self.root / "CMakeLists.txt").write_text(
                f"cmake_minimum_required(VERSION 3.20)\nproject(User C CXX)\nfind_package(Vix {request} REQUIRED)\n")
            result = self.attempt(self.configure(self.root, "-DCMAKE_DISABLE_FIND_PACKAGE_gRPC=ON"))
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(complaint, " ".join(result.stderr.split()))


class Archive(Installation):
    def test_uses_no_library_of_the_hosts(self) -> None:
        self.call([SOURCE / "deploy/archive/bundle.sh", BUILD, "bundle"])
        moved = (self.root / "bundle").rename(self.root / "it's here: $1; ü")
        (self.prefix / "bin").mkdir(parents=True)
        (self.prefix / "bin/vixclient").symlink_to(moved / "bin/vixclient")
        self.assert_does_the_main_job("vixclient")

        libraries = {home: self.libraries_in_use(home) for home in ("installed", "built")}
        for name, files in libraries["installed"].items():
            self.assertEqual([file for file in files if not file.is_relative_to(moved)], [])
            # Those that are opened by name are there too.
            self.assertLessEqual({file.name.partition(".so")[0] for file in libraries["built"][name]},
                                 {file.name.partition(".so")[0] for file in files} | {"ld-linux-x86-64"})
        self.assertEqual(set(libraries["installed"]), {"vixserver", "vixworker", "vixrunner"})
        self.assertIn("/glibc/", (moved / "share/doc/vix/licences/SOURCES.txt").read_text())

    def libraries_in_use(self, home: str) -> dict[str, set[Path]]:
        """By the names of the server and of what it has started."""
        server = next(int(each.parent.name) for each in Path("/proc").glob("[0-9]*/cmdline")
                      if f"--data\0{self.root / home}\0" in self.read_if_there(each))
        found: dict[str, set[Path]] = {}
        for pid in descendants(server):
            files = re.findall(r" r-xp \S+ \S+ \d+ +(/.*)", self.read_if_there(Path(f"/proc/{pid}/maps")))
            if name := self.read_if_there(Path(f"/proc/{pid}/comm")).strip():
                found.setdefault(name, set()).update(map(Path, files))
        return found

    @staticmethod
    def read_if_there(path: Path) -> str:
        try:
            return path.read_text(encoding="utf-8", errors="replace")
        except OSError:
            return ""


class Debian(Installation):
    def test_the_packages_hold_what_they_should_and_name_what_they_need(self) -> None:
        self.call(["cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.root])
        packages = {path.name.partition("_")[0]: path for path in self.root.glob("*.deb")}
        self.assertEqual(set(packages), {"vix", "python3-vix", "libvix-dev"})
        needs = set(re.findall(r"(?:^|, )([^ ,\n]+)", self.call(["dpkg-deb", "--field", packages["vix"], "Depends"])))
        linked = self.call([SOURCE / "deploy/container/runtime-packages.sh", *(BUILT / name for name in PROGRAMS)])
        # A library may ask to be named by what it provides, as libspdlog1.10-fmt9.
        self.assertEqual({name.partition("-fmt")[0] for name in needs}, set(linked.split()) - {"ca-certificates"})

        self.call(["dpkg-deb", "--raw-extract", packages["vix"], "vix"])
        tree = self.root / "vix"
        for path in (tree / "DEBIAN/conffiles").read_text().split():
            self.assertTrue((tree / path[1:]).is_file())
        self.assertIn("ExecStart=/usr/bin/vixserver ", (tree / "lib/systemd/system/vixserver.service").read_text())
        self.assertIn("three.js authors", (tree / "usr/share/doc/vix/copyright").read_text())
        self.assertNotIn(".symtab", self.call(["readelf", "--sections", tree / "usr/bin/vixrunner"]))
        self.assert_does_the_main_job(tree / "usr/bin/vixclient")


if __name__ == "__main__":
    unittest.main()
