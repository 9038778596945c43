"""Every way to give a model, and the files that go with it."""

import io
import json
import os
import random
import struct
import tracemalloc
import types
import zipfile

import numpy
import pytest

import vix
from models import QUICK, TETRAHEDRON, document, obj, png, square, textured_square, torus, triangle_count, write

RED, BLUE = png(255, 0, 0), png(0, 0, 255)


def corners(mesh):
    """Whatever the order of the vertices."""
    vertices, faces = mesh
    return sorted(sorted(tuple(vertices[index]) for index in face) for face in faces)


def pipe_of(content):
    reader, writer = os.pipe()
    os.write(writer, content)
    os.close(writer)
    return open(reader, "rb")


def zip_of(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_every_form_of_a_model_gives_the_same_faces(client, tmp_path):
    text = obj(TETRAHEDRON)
    path = write(tmp_path / 'a "é"; b\n.obj', text)
    first = client.import_(path)
    late = io.BytesIO(b"skipped" + text)
    late.seek(7)
    arrays = numpy.array(TETRAHEDRON[0], "float32"), numpy.array(TETRAHEDRON[1], "uint16")
    with open(path, "rb") as file, pipe_of(text) as pipe:
        for model in [str(path), text, bytearray(text), memoryview(text), file, pipe, late, first.bytes(), first,
                      first.source, first.artefact("vix-result.glb"), zip_of({"in/a.obj": text}), TETRAHEDRON, arrays,
                      (arrays[0], TETRAHEDRON[1]), (TETRAHEDRON[0], list(arrays[1])), vix.Mesh(*TETRAHEDRON),
                      types.SimpleNamespace(vertices=arrays[0], faces=numpy.asfortranarray(arrays[1]))]:
            assert corners(client.import_(model, format="obj").arrays()) == corners(TETRAHEDRON), model
    assert first.json["input"] == path.name


@pytest.mark.parametrize("as_given", [numpy.array, lambda rows: rows])
@pytest.mark.parametrize("size", [3, 4])
@pytest.mark.parametrize("uvs_of_corners", [False, True])
def test_arrays_come_back_with_their_attributes(client, as_given, size, uvs_of_corners):
    generator = random.Random(size)
    vertices, faces = torus(6, 5)
    faces = [face[:size] for face in faces]
    uvs = [[generator.random(), generator.random()] for _ in vertices]
    colours = [[generator.randrange(256) for _ in range(3)] for _ in vertices]
    given_uvs = [[uvs[index] for index in face] for face in faces] if uvs_of_corners else uvs
    mesh = vix.Mesh(*map(as_given, (vertices, faces, given_uvs)), colours=as_given(colours))

    result = client.import_(mesh, format="obj").arrays()

    was = numpy.array([vertices.index(vertex) for vertex in result.vertices.tolist()])  # Doubles arrive whole.
    assert was[result.faces].tolist() == faces
    assert numpy.allclose(result.uvs, numpy.array(uvs)[faces], atol=1e-5)
    assert numpy.allclose(result.colours * 255, numpy.array(colours)[was], atol=0.1)


@pytest.mark.parametrize("as_given", [numpy.array, lambda rows: rows])
def test_colours_that_overshoot_are_not_taken_for_bytes(client, as_given):
    mesh = vix.Mesh(*TETRAHEDRON, colours=as_given([[1.02, 0.5, -0.01]] * 4))
    assert numpy.allclose(client.import_(mesh).arrays().colours, [1, 0.5, 0], atol=1e-3)


def test_faces_of_mixed_sizes_are_lists(client):
    pyramid = ([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0.5, 0.5, 1]],
               [[3, 2, 1, 0], [0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]])
    result = client.import_(pyramid, format="obj").arrays()
    assert isinstance(result.faces, list) and corners(result) == corners(pyramid)


@pytest.mark.parametrize("model, cause", [
    (([], []), "no vertices"),
    ((TETRAHEDRON[0], [[0, 1, 4]]), "vertex 4, and they run from 0 to 3"),
    ((TETRAHEDRON[0], numpy.array([[0, 1, 2 ** 32]])), "vertex 4294967296"),
    ((TETRAHEDRON[0], [[0, 1, -1]]), "vertex -1"),
    ((TETRAHEDRON[0], [[0, 1]]), "2 corners"),
    ((TETRAHEDRON[0], numpy.array([0, 1, 2])), "rows of indices"),
    ((TETRAHEDRON[0], numpy.zeros((1, 3))), "integers"),
    ((numpy.zeros((4, 2)), TETRAHEDRON[1]), "vertices must be rows of 3 numbers, one for each vertex, not of shape"),
    (vix.Mesh(*TETRAHEDRON, colours=[[1, 0, 0]]), "colours must be rows of 3 numbers, one for each vertex"),
    (vix.Mesh(*map(numpy.array, TETRAHEDRON), uvs=numpy.zeros((4, 1, 2))), "each corner"),
    (io.StringIO("v 0 0 0"), "binary mode"),
    ("absent.glb", "absent.glb: No such file"),
    (".", "not a file"),
    (7, "Can't send"),
])
def test_what_is_no_model_is_refused_with_its_cause(client, model, cause):
    with pytest.raises(vix.BadRequest, match=cause):
        client.import_(model)


def test_objects_like_trimesh_are_sent_with_their_look(client, tmp_path):
    glb = client.import_(textured_square(tmp_path, RED)).bytes()
    scene = types.SimpleNamespace(geometry={}, export=lambda file_type: {"glb": glb}[file_type])
    assert RED in client.import_(scene).bytes()
    visual = types.SimpleNamespace(kind="vertex", vertex_colors=numpy.array([[0, 255, 0, 255]] * 4, "uint8"))
    mesh = types.SimpleNamespace(vertices=TETRAHEDRON[0], faces=TETRAHEDRON[1], visual=visual, export=None)
    assert numpy.allclose(client.import_(mesh).arrays().colours[:, :3], [0, 1, 0])


def test_trimesh_itself(client, tmp_path):
    trimesh = pytest.importorskip("trimesh", reason="Debian 12 has no trimesh.")
    sphere = trimesh.creation.icosphere(3)
    assert client.retopo(sphere, **QUICK).to_trimesh().volume == pytest.approx(sphere.volume, rel=0.05)
    scene = trimesh.Scene(sphere)
    scene.add_geometry(trimesh.creation.box(), transform=trimesh.transformations.translation_matrix([5, 0, 0]))
    assert numpy.allclose(client.import_(scene).to_trimesh().bounds, scene.bounds)
    textured = client.import_(trimesh.load(textured_square(tmp_path, RED))).to_trimesh()
    assert textured.visual.material.baseColorTexture.getpixel((0, 0))[:3] == (255, 0, 0)


@pytest.mark.parametrize("texture", ["tex/paint.png", "-s 1 1 1 -clamp on tex/paint.png", "TEX\\Paint.PNG", "paint.png",
                                     "C:\\art\\tex\\paint.png", '"tex/paint.png"', "tex/p%61int.png"])
def test_an_obj_brings_its_library_and_images(client, tmp_path, texture):
    assert RED in client.import_(textured_square(tmp_path, RED, texture)).bytes()


@pytest.mark.parametrize("encoding, line_end", [("utf-16", "\r\n"), ("utf-8-sig", "\r"), ("cp1252", "\n")])
def test_names_are_read_from_text_as_it_is_saved(client, tmp_path, encoding, line_end):
    write(tmp_path / "my lib/é 1.png", RED)
    for name, text in {"my lib/a.mtl": "newmtl paint\nmap_Kd é 1.png\n", "b.obj": square("my lib/a.mtl")}.items():
        write(tmp_path / name, text.replace("\n", line_end).encode(encoding))
    assert RED in client.import_(tmp_path / "b.obj").bytes()


def test_gltf_and_glb_bring_their_buffers_and_images(client, tmp_path):
    path = client.import_(textured_square(tmp_path, RED)).save(tmp_path / "out/a b.gltf")
    assert RED in client.import_(path).bytes()
    text = json.dumps(json.loads(path.read_text())).encode()
    text += b" " * (-len(text) % 4)
    glb = b"glTF" + struct.pack("<III", 2, 20 + len(text), len(text)) + b"JSON" + text
    assert RED in client.import_(write(path.with_name("outside.glb"), glb)).bytes()


@pytest.mark.parametrize("name", ["../private/key.png", "{outside}", "file://{outside}", "link.png", "linked/key.png",
                                  "..%2Fprivate%2Fkey.png", "..\\private\\key.png"])
@pytest.mark.filterwarnings("default::vix.VixWarning")
def test_nothing_outside_the_folder_is_sent_unless_allowed(relay, tmp_path, name, recwarn):
    outside = write(tmp_path / "private/key.png", BLUE)
    model = textured_square(tmp_path / "model", RED, name.format(outside=outside))
    (tmp_path / "model/link.png").symlink_to(outside)
    (tmp_path / "model/linked").symlink_to(outside.parent)
    client = vix.Client(relay.url)

    client.import_(model)
    assert BLUE not in relay.posts()[0].body and RED not in relay.posts()[0].body
    assert "roots=" in str(recwarn.pop(vix.VixWarning).message)
    assert BLUE in client.import_(model, roots=[outside.parent]).bytes()


def test_other_files_are_given_by_path_or_by_content(client, tmp_path):
    model = textured_square(tmp_path, RED)
    for files in ([tmp_path / "square.mtl", tmp_path / "tex"], tmp_path):
        assert RED in client.import_(model.read_bytes(), files=files).bytes()
    assert BLUE in client.import_(model, files={"tex/paint.png": BLUE}).bytes()


def test_a_zip_of_several_models_needs_a_member(client):
    both = zip_of({"a.obj": obj(TETRAHEDRON), "b.obj": obj(torus(4, 3))})
    with pytest.raises(vix.BadRequest, match="several models"):
        client.import_(both)
    assert triangle_count(client.import_(both, member="b.obj").bytes()) == 24


def test_two_models_keep_their_own_files_of_one_name(client, tmp_path):
    low, high = textured_square(tmp_path / "low", RED), textured_square(tmp_path / "high", BLUE)
    baked = client.bake(low, from_=high, resolution=16, bake="colour", format="obj").bytes("glb")
    assert baked == client.bake(low, from_=client.import_(high), resolution=16, bake="colour").bytes()
    assert baked != client.bake(low, from_=low, resolution=16, bake="colour").bytes()
    assert document(baked)["images"]


def test_a_model_that_names_endless_files_is_refused(client, tmp_path):
    model = write(tmp_path / "a.gltf", json.dumps({"images": [{"uri": f"{i}.png"} for i in range(10000)]}))
    with pytest.raises(vix.BadInput, match="more than 2,000 files"):
        client.import_(model)


def test_a_large_file_streams_both_ways(client, tmp_path):
    size = 32 << 20
    model = textured_square(tmp_path, RED + random.Random(1).randbytes(size))
    tracemalloc.start()
    try:
        client.import_(model, format="obj").save(tmp_path / "out/large.obj")
        assert tracemalloc.get_traced_memory()[1] < size / 4
    finally:
        tracemalloc.stop()
    [image] = (tmp_path / "out").glob("*.png")
    assert image.read_bytes() == (tmp_path / "tex/paint.png").read_bytes()
