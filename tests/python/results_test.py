"""Results as files, bytes and arrays."""

import json
import sys

import numpy
import pytest

import vix
from models import QUICK, TETRAHEDRON, png, textured_square, torus, triangle_count, write
from servers import run

RED = png(255, 0, 0)


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def remeshed(client):
    return client.retopo(torus(), **QUICK, thumbnail=True, dump_stages=True)


@pytest.fixture(scope="module")
def body(tmp_path_factory):
    path = tmp_path_factory.mktemp("body") / "body.glb"
    run("vixsample", path, "--mannequin", "human")
    return path


def test_arrays_are_real_quads_on_the_surface(remeshed):
    mesh = remeshed.arrays()
    count = len(mesh.faces)
    assert (mesh.faces.shape, mesh.uvs.shape, mesh.normals.shape) == ((count, 4), (count, 4, 2), (count, 4, 3))
    assert count == len(mesh.vertices) == triangle_count(remeshed.bytes()) / 2  # Euler's rule, for quads on a torus.
    core = 2 * mesh.vertices * [1, 1, 0] / numpy.linalg.norm(mesh.vertices[:, :2], axis=1, keepdims=True)
    outward = (mesh.vertices - core) / 0.75
    assert numpy.allclose(numpy.linalg.norm(outward, axis=1), 1, atol=0.15)
    assert (mesh.normals * outward[mesh.faces]).sum(axis=2).min() > 0.7
    a, b = mesh.uvs[:, 2] - mesh.uvs[:, 0], mesh.uvs[:, 3] - mesh.uvs[:, 1]
    assert (a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0] > 0).all(), "The atlas is upside down."


def test_without_numpy_arrays_are_lists(remeshed, monkeypatch):
    arrays = remeshed.arrays()
    monkeypatch.setitem(sys.modules, "numpy", None)
    lists = remeshed.arrays()
    for name in ("vertices", "faces", "uvs", "normals"):
        assert getattr(lists, name) == getattr(arrays, name).tolist()


def test_a_retopology_runs_once_for_glb_obj_and_arrays(relay, tmp_path):
    job = vix.Client(relay.url).retopo(torus(), **QUICK)
    job.save(tmp_path / "a.glb"), job.save(tmp_path / "a.obj"), job.arrays()
    assert len(relay.posts()) == 1
    assert job.report["quads"] == len(job.arrays().faces) and not any("no quads" in each for each in job.warnings)


@pytest.mark.parametrize("name", ["chair.glb", "chair.obj", "CHAIR.OBJ", "my chair é.gltf", "a#1.obj", "-a.b.obj"])
def test_saving_writes_what_the_command_line_does(server, client, tmp_path, name):
    model = textured_square(tmp_path / "in", RED)
    server.command("submit", "import", model, "-o", tmp_path / "expected" / name)
    assert client.import_(model).save(tmp_path / "new/folder" / name) == tmp_path / "new/folder" / name
    assert files_in(tmp_path / "new/folder") == files_in(tmp_path / "expected")


def test_another_format_is_made_from_the_files_that_the_server_has(server, relay, tmp_path):
    guides = [write(tmp_path / f"{y}/g:1.obj", f"v 2.75 {y} 0\nv 2.6 {y + 0.8} 0\nl 1 2\n") for y in (0, -1)]
    settings = {**QUICK, "guide": [(guides[0], 0.5), guides[1].read_bytes()], "unwrap": "never"}
    client = vix.Client(relay.url)
    job = vix.Client(relay.url).job(client.retopo(torus(), **settings, format="glb").id)

    quads = job.bytes("obj")

    assert job.bytes("obj") == quads
    assert len(relay.posts()) == 2 and b"filename" not in relay.posts()[1].body
    direct = client.retopo(torus(), **settings, format="obj")
    assert direct.cached and direct.bytes() == quads
    assert [each.rpartition(":")[2] for each in direct.settings["guide"]] == ["0.5", "1.0"]


def test_a_format_that_the_kind_lacks_is_refused_at_once(remeshed, tmp_path):
    with pytest.raises(vix.BadRequest, match="writes obj or glb or gltf, not 'fbx'"):
        remeshed.save(tmp_path / "a.fbx")


def test_artefacts(remeshed, tmp_path):
    picture = remeshed.artefact("thumbnail.png")
    assert picture.bytes().startswith(b"\x89PNG") and picture.size == len(picture.bytes())
    assert picture.save(tmp_path / "t.png").read_bytes() == picture.bytes()
    stages = {each.name for each in remeshed.artefacts if each.name.startswith("stages/")}
    assert {"stages/" + name for name in files_in(remeshed.artefact("stages/").save(tmp_path / "s"))} == stages
    with pytest.raises(vix.NotFound, match="It has: .*thumbnail.png"):
        remeshed.artefact("absent.png")


def test_a_folder_and_a_built_in_name(client, body, tmp_path):
    write(tmp_path / "mine.txt", "kept")
    job = client.garment(body, garment=["shirt"], triangles=500)
    saved = files_in(job.save(tmp_path))
    assert saved["mine.txt"] == b"kept" and saved["outfit.glb"] == job.artefact("outfit.glb").bytes()
    with pytest.raises(vix.BadRequest, match="makes a folder"):
        job.bytes()


def test_a_sidecar_comes_with_its_model_or_alone(server, client, body, tmp_path):
    job = client.rig(body)
    server.command("submit", "rig", body, "-o", tmp_path / "expected/hero.glb")
    assert files_in(job.save(tmp_path / "saved/hero.glb").parent) == files_in(tmp_path / "expected")
    newest = next(client.jobs())
    assert json.loads(job.save(tmp_path / "hero.rig.json").read_text())["version"] == 1
    assert next(client.jobs()).id == newest.id  # It took no second job.


def test_a_failed_save_leaves_the_folder_as_it_was(client, tmp_path, monkeypatch):
    job = client.import_(textured_square(tmp_path / "in", RED), format="obj")
    out = tmp_path / "out"
    write(out / "a.mtl", "old")
    write(out / "a.obj/inner", "old")
    write(out / "b.mtl", "old")
    before = files_in(out)
    with pytest.raises(vix.CannotWrite, match="it is a folder"):
        job.save(out / "a.obj")

    def replace(source, target, real=vix._saving.os.replace):
        if target.name == "b.obj":
            raise PermissionError(13, "Another program has it open")
        real(source, target)

    monkeypatch.setattr("os.replace", replace)
    with pytest.raises(vix.CannotWrite, match="has it open"):
        job.save(out / "b.obj")
    assert files_in(out) == before


def test_no_output_replaces_an_input(client, tmp_path):
    model = textured_square(tmp_path, RED).rename(tmp_path / "other.obj")
    before = files_in(tmp_path)
    with pytest.raises(vix.CannotWrite, match="square.mtl: it is one of the job's inputs"):
        client.import_(model).save(tmp_path / "square.obj")
    assert files_in(tmp_path) == before


def test_a_replaced_file_keeps_its_permissions(client, tmp_path):
    path = write(tmp_path / "a.glb", "old")
    path.chmod(0o640)
    assert triangle_count(client.import_(TETRAHEDRON).save(path).read_bytes()) == 4
    assert path.stat().st_mode & 0o777 == 0o640
