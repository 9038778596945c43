"""The package as users get it: installed, typed, up to date, and as the manual shows it."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

import generate_kinds
from models import obj, torus, triangle_count, write
from servers import REPOSITORY, run

PACKAGE = REPOSITORY / "client/python"


def python(code, folder, path, *flags, **environment):
    return subprocess.run([sys.executable, "-B", *flags, "-c", code], cwd=folder, check=True, stdout=subprocess.PIPE,
                          text=True, env={**os.environ, "PYTHONPATH": str(path), **environment}).stdout


def examples(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (REPOSITORY / page).read_text())


def test_the_typed_methods_are_the_servers(client):
    assert generate_kinds.MODULE.read_text() == generate_kinds.module(client), (
        "The settings have changed. Build, and run client/python/generate_kinds.py.")


@pytest.mark.parametrize("from_git", [False, True])
def test_pip_installs_it(server, tmp_path, from_git):
    source = shutil.copytree(PACKAGE, tmp_path / "checkout/client/python", ignore=shutil.ignore_patterns("build"))
    if from_git:
        for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm a"):
            subprocess.run(["git", *command.split()], cwd=tmp_path / "checkout", check=True)
        source = f"git+{(tmp_path / 'checkout').as_uri()}#subdirectory=client/python"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-index", "--no-build-isolation",
                    "--no-cache-dir", "--target", tmp_path / "site", source], check=True)

    # With -S there is nothing but the standard library.
    code = "import vix; print(vix.Client().import_(([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])).arrays().faces)"
    assert python(code, tmp_path, tmp_path / "site", "-S", VIX_URL=server.url) == "[[0, 1, 2]]\n"
    assert (tmp_path / "site/vix/py.typed").exists()


def test_it_works_inside_another_package_and_says_how_to_get_a_server(tmp_path):
    shutil.copytree(PACKAGE / "vix", tmp_path / "addon/inner")
    code = "from addon import inner\ntry: inner.Client()\nexcept inner.ServerUnavailable as error: print(error)"
    said = python(code, tmp_path, tmp_path, "-S", PATH=str(tmp_path))
    assert "VIX_URL" in said and "deploy/build.sh" in said


@pytest.mark.parametrize("place", ["on-path", "build/bin"])
def test_vixclient_is_found_on_the_path_or_in_the_checkout(tmp_path, place):
    shutil.copytree(PACKAGE / "vix", tmp_path / "client/python/vix")
    answer = json.dumps({"url": "http://127.0.0.1:1", "token": "t"})
    write(tmp_path / place / "vixclient", f"#!/bin/sh\necho '{answer}'\n").chmod(0o755)
    said = python("import vix; print(vix.Client().url)", tmp_path, tmp_path / "client/python",
                  PATH=str(tmp_path / "on-path"))
    assert said == "http://127.0.0.1:1\n"


@pytest.fixture
def folder(tmp_path, client):
    client.import_(torus()).save(tmp_path / "mesh.glb")
    return tmp_path


def test_the_python_examples(private_server, folder):
    run("vixsample", folder / "hero.glb", "--mannequin", "human")
    write(folder / "rim.obj", "v 2.75 0 0\nv 2.6 0.8 0\nl 1 2\n")
    for around in (20, 24):
        write(folder / f"scans/{around}.obj", obj(torus(around)))
    python("\n".join(examples("docs/python.md", "python")), folder, PACKAGE)
    assert triangle_count((folder / "out.glb").read_bytes()) == pytest.approx(2 * 5000, rel=0.2)
