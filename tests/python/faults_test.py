"""Lost connections, restarts, and answers that are damaged or hostile."""

import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import vix
from models import TETRAHEDRON, png, textured_square, triangle_count
from servers import Server, run

RED = png(255, 0, 0)


def drop(answer):
    answer.status = None


def cut(answer):
    answer.claimed, answer.body = len(answer.body), answer.body[:len(answer.body) // 2]


def bad_gateway(answer):
    answer.status, answer.body = 502, b"<h1>Bad gateway</h1>"


def unavailable(answer):
    error = {"code": "server_unavailable", "message": "Stopping.", "retryable": True}
    answer.status, answer.body = 503, json.dumps({"error": error}).encode()


@pytest.mark.parametrize("fault", [drop, cut, bad_gateway, unavailable])
def test_the_first_answer_to_every_request_may_fail(client, relay, tmp_path, fault):
    seen = set()

    def once(request, answer):
        if request.path not in seen:
            seen.add(request.path)
            fault(answer)

    relay.tamper = once
    model = textured_square(tmp_path, RED)
    with open(model, "rb") as file:
        job = vix.Client(relay.url).import_(file, files=tmp_path, format=["glb", "obj"], label=fault.__name__,
                                            no_cache=True)
    assert RED in job.wait(progress=print).bytes()
    assert job.save(tmp_path / "out/a.obj").read_bytes() == job.bytes("obj").replace(b"vix-result", b"a")
    assert len(relay.posts()) == 2 and [each.id for each in client.jobs() if each.label == fault.__name__] == [job.id]


def test_a_server_that_stays_away_is_reported(relay):
    relay.tamper = lambda request, answer: drop(answer)
    with pytest.raises(vix.ServerUnavailable, match=relay.url) as raised:
        vix.Client(relay.url, retry_for=0.2).kinds()
    assert raised.value.retryable and len(relay.requests) > 1


@pytest.mark.parametrize("status", [200, 302, 404])
def test_another_kind_of_server_is_told_from_vix(relay, status):
    relay.tamper = lambda request, answer: vars(answer).update(status=status, body=b"<html>")
    with pytest.raises(vix.ServerUnavailable, match="as Vix does"):
        vix.Client(relay.url).kinds()
    assert len(relay.requests) == 1


def test_a_restart_loses_no_job_and_no_call(tmp_path):
    with Server(tmp_path) as server, ThreadPoolExecutor() as threads:
        client = vix.Client(server.url)
        server.command("pause")
        job = client.import_(TETRAHEDRON)
        events = job.events()
        assert next(events).state == "queued"
        waiting = threads.submit(job.bytes)
        server.kill()
        submitting = threads.submit(client.import_, TETRAHEDRON, height=2)
        server.start()
        server.command("resume")
        assert list(events)[-1].state == "succeeded"
        assert waiting.result() == vix.Client(server.url).job(job.id).bytes()
        assert triangle_count(submitting.result().bytes()) == 4


def test_a_result_that_the_server_has_lost_is_made_again(server, client):
    job = client.import_(TETRAHEDRON, height=3).wait()
    [blob] = server.data.rglob("*" + job.json["artefacts"][0]["sha256"][2:] + "*")
    expected = blob.read_bytes()
    blob.chmod(0o600)
    blob.write_bytes(expected[:-1] + bytes([expected[-1] ^ 1]))
    assert job.bytes() == expected


def test_the_private_server_is_started_whenever_it_has_gone(private_server, monkeypatch):
    monkeypatch.setenv("VIX_TOKEN", "vix_client_of_a_farm")
    client = vix.Client()
    job = client.import_(TETRAHEDRON).wait()
    run("vixclient", "shutdown")
    with ThreadPoolExecutor() as threads:
        assert list(threads.map(lambda _: triangle_count(job.bytes()), range(4))) == [4] * 4
    assert vix.Client().job(job.id).state == "succeeded" and vix.Client().url == client.url


def test_a_private_server_that_cannot_start_says_why(private_server, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    with monkeypatch.context() as patch, pytest.raises(vix.ServerUnavailable, match="started no server: .*file"):
        patch.setenv("VIX_HOME", str(tmp_path / "file/home"))
        vix.Client().kinds()


def rezipped(change):
    def tamper(request, answer):
        if "/result" in request.path:
            with zipfile.ZipFile(io.BytesIO(answer.body)) as old, zipfile.ZipFile(new := io.BytesIO(), "w") as archive:
                for name, content in change({name: old.read(name) for name in old.namelist()}).items():
                    archive.writestr(name, content)
            answer.body = new.getvalue()
    return tamper


@pytest.mark.parametrize("name", ["../a.mtl", "{folder}/a.mtl", "..\\a.mtl", "a/../../a.mtl", "a_/../.mtl", ".bashrc",
                                  "b.mtl", "a.py"])
def test_a_zip_can_write_only_the_outputs_own_files(relay, tmp_path, name):
    job = vix.Client(relay.url).import_(textured_square(tmp_path / "in", RED), format="obj")
    relay.tamper = rezipped(lambda files: {**files, name.format(folder=tmp_path / "out"): "harm"})
    with pytest.raises(vix.VixError, match="no part of this output"):
        job.save(tmp_path / "out/deep/a.obj")
    assert not [path for path in (tmp_path / "out").rglob("*") if path.is_file()]


def test_an_artefacts_name_cannot_leave_its_folder(relay, tmp_path):
    job = vix.Client(relay.url).import_(TETRAHEDRON).wait()
    job.json["artefacts"][0]["name"] = "stages/../../a.obj"
    with pytest.raises(vix.VixError, match="no part of this output"):
        job.artefact("stages/").save(tmp_path / "out/deep")
    assert not list(tmp_path.iterdir())


def flipped(request, answer):
    if "/result" in request.path or "/artefacts" in request.path:
        at = answer.body.find(b"mtllib") % len(answer.body)
        answer.body = answer.body[:at] + bytes([answer.body[at] ^ 1]) + answer.body[at + 1:]


@pytest.mark.parametrize("format, tamper", [
    ("glb", flipped), ("obj", flipped),
    ("obj", rezipped(lambda files: {name: content.replace(b"IEND", b"IENE") for name, content in files.items()})),
    ("obj", rezipped(lambda files: {name: content for name, content in files.items() if name != "a.obj"})),
])
def test_damaged_bytes_are_never_saved(relay, tmp_path, format, tamper):
    job = vix.Client(relay.url).import_(textured_square(tmp_path / "in", RED), format=format)
    relay.tamper = tamper
    with pytest.raises(vix.DataLost):
        job.save(tmp_path / f"out/a.{format}")
    assert not list((tmp_path / "out").iterdir())


def test_a_file_that_changes_between_tries_is_not_sent(relay, tmp_path):
    model = textured_square(tmp_path, RED)

    def change(request, answer):
        if request.command == "POST":
            model.write_text("v 0 0 0\n")
            drop(answer)

    relay.tamper = change
    with pytest.raises(vix.DataLost, match="square.obj: it changed"):
        vix.Client(relay.url).import_(model)
