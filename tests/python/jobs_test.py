"""Waiting, progress, errors, and many jobs at once."""

import asyncio
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest

import vix
from models import QUICK, TETRAHEDRON, torus, triangle_count
from servers import Server, until


def test_progress_runs_from_the_queue_to_the_end(server, client):
    with server.paused():
        job = client.retopo(torus(), **QUICK, no_cache=True)
        events = job.events()
        first = next(events)
    seen = [first, *events]
    assert (first.state, seen[-1].state, seen[-1].done) == ("queued", "succeeded", 1) and "paused" in first.waiting
    assert any(event.state == "running" for event in seen)
    assert job.wait(progress=seen.append) is job and seen[-1] == seen[-2]
    assert len(job.log()) >= 2 and {"time", "text"} <= set(job.log()[0])


@pytest.mark.parametrize("progress", [None, print])
def test_a_timeout_leaves_the_job_and_cancelling_ends_it(server, client, progress):
    with server.paused():
        job = client.import_(TETRAHEDRON, no_cache=True)
        for timeout in (0, 0.05):
            with pytest.raises(TimeoutError, match=job.id):
                job.wait(timeout, progress)
        assert job.refresh().state == "queued"
        assert job.cancel().state == "cancelled"
    with pytest.raises(vix.Cancelled):
        job.bytes()
    job.delete()
    with pytest.raises(vix.NotFound):
        client.job(job.id)


def test_a_failed_job_raises_the_servers_code_and_cause(client, tmp_path):
    job = client.import_(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 99\n", name="chair.obj")
    with pytest.raises(vix.BadInput, match="chair.obj has a fault at line 4") as raised:
        job.save(tmp_path / "out/a.glb")
    for error in (raised.value, job.error, pickle.loads(pickle.dumps(raised.value))):
        assert (type(error), error.code, error.retryable, error.job_id) == (vix.BadInput, "bad_input", False, job.id)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind, settings, cause", [
    ("retopo", {"quads": 5}, "100"),
    ("retopo", {"qauds": 500}, "no setting 'qauds'"),
    ("retopo", {"format": "fbx"}, "obj, glb, gltf"),
    ("retopo", {"guide": "absent.obj"}, "absent.obj"),
    ("polish", {}, "There are: retopo"),
])
def test_a_wrong_request_is_refused_when_it_is_made(client, kind, settings, cause):
    with pytest.raises(vix.BadRequest, match=cause):
        client.submit(kind, TETRAHEDRON, **settings)


def test_settings_reach_the_server_as_they_were_given(client):
    job = client.retopo(torus(), **QUICK, adaptivity=1e-05, symmetry=(0, 0, 1, 0), preview=True, unwrap="never",
                        margin=None, priority=-3, label='a "b"\r\n--é', threads=1).cancel()
    assert {name: job.settings[name] for name in ("quads", "adaptivity", "preview", "unwrap", "margin")} == {
        "quads": 200, "adaptivity": 1e-05, "preview": True, "unwrap": "never", "margin": 4}
    assert job.settings["symmetry"] and (job.json["priority"], job.label) == (-3, 'a "b"\r\n--é')


def test_an_id_of_ones_own_finds_the_first_job(client):
    first = client.import_(TETRAHEDRON, id="mine").wait()
    assert client.import_(TETRAHEDRON, id="mine").json["submitted"] == first.json["submitted"]
    with pytest.raises(vix.VixError) as raised:
        client.import_(torus(4, 3), id="mine")
    assert raised.value.status == 409


def test_listing_pages_through_jobs_that_can_be_fetched(client, monkeypatch):
    ids = [client.import_(TETRAHEDRON).wait().id for _ in range(5)]
    monkeypatch.setattr("vix._client._LONGEST_PAGE", 2)
    listed = list(client.jobs(state="succeeded", limit=5))
    assert [job.id for job in listed] == ids[::-1] and set(ids) <= {job.id for job in client.jobs()}
    assert triangle_count(listed[0].bytes()) == 4 and listed[1].report is not None


def test_threads_share_a_client(client):
    with ThreadPoolExecutor(8) as threads:
        counts = threads.map(lambda around: triangle_count(client.import_(torus(around, 3)).bytes()), range(3, 19))
        assert list(counts) == [6 * around for around in range(3, 19)]


def test_many_jobs_are_awaited_over_one_connection(server, client, relay):
    source = client.import_(TETRAHEDRON).source
    with server.paused():
        ids = [client.import_(source, height=7).id for _ in range(100)]
        jobs = list(vix.Client(relay.url).jobs(limit=100))
        relay.requests.clear()
        with pytest.raises(vix.WaitTimeout, match="100 of the jobs"):
            vix.wait_all(jobs, timeout=0)
        assert len(relay.requests) == 2
        client.job(ids[0]).cancel(), client.job(ids[1]).delete()
        ended = vix.as_completed(jobs)
        assert {type(next(ended).error) for _ in range(2)} == {vix.Cancelled, vix.NotFound}
    assert sorted(job.id for job in ended if job.state == "succeeded") == sorted(ids[2:])
    assert relay.most_at_once == 1


def test_asyncio_runs_many_jobs_on_few_threads(server, tmp_path):
    async def main():
        client = vix.AsyncClient(server.url, connections=2)
        threads = threading.active_count()
        with server.paused():
            jobs = await asyncio.gather(*(client.import_(torus(around, 4)) for around in range(3, 23)))
            results = asyncio.gather(*(job.bytes() for job in jobs))
            assert (await client.job(jobs[0].id)).state == "queued"
            with pytest.raises(vix.BadRequest, match="Await"):
                jobs[0].report
        assert list(map(triangle_count, await results)) == [8 * around for around in range(3, 23)]
        assert threading.active_count() <= threads + 4

        seen = []
        chained = await client.import_(jobs[0], height=2)
        assert await chained.wait(progress=seen.append) is await chained and seen[-1].state == "succeeded"
        assert numpy.ptp((await chained.arrays()).vertices[:, 1]) == pytest.approx(2)
        assert (await chained.save(tmp_path / "a.glb")).read_bytes() == await chained.artefacts[0].bytes()
        with pytest.raises(vix.BadInput):
            await (await client.import_(b"v 0 0 0\nf 1 2 3\n"))

    asyncio.run(main())


def test_asyncio_cancels_a_job_only_through_its_own_await(server):
    async def main():
        job = await vix.AsyncClient(server.url).import_(TETRAHEDRON, no_cache=True)
        with pytest.raises(vix.WaitTimeout):
            await job.wait(0.05)
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(job.bytes(), 0.05)
        assert (await job.refresh()).state == "queued"
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(job, 0.05)
        assert (await job.refresh()).state == "cancelled"

    with server.paused():
        asyncio.run(main())


def test_a_cancelled_submission_leaves_no_job_running(server, client, relay):
    accepted, cancelled = threading.Event(), threading.Event()

    def hold(request, answer):
        if request.path == "/v1/jobs/import":
            accepted.set()
            cancelled.wait()

    async def main():
        task = asyncio.ensure_future(vix.AsyncClient(relay.url).import_(TETRAHEDRON, no_cache=True, id="unwanted"))
        await asyncio.to_thread(accepted.wait)
        task.cancel()
        await asyncio.wait([task])
        cancelled.set()

    relay.tamper = hold
    with server.paused():
        asyncio.run(main())
        until(lambda: client.job("unwanted").state == "cancelled")


def test_a_full_queue_is_waited_out(tmp_path):
    with Server(tmp_path, "--queue-limit", "1") as server, ThreadPoolExecutor() as threads:
        impatient = vix.Client(server.url, queue_for=0)
        with server.paused():
            with pytest.raises(vix.QueueFull) as raised:
                for height in range(1, 9):
                    impatient.import_(TETRAHEDRON, height=height)
            late = threads.submit(vix.Client(server.url, retry_for=0).import_, TETRAHEDRON, height=9)
        assert raised.value.retryable and late.result().wait().state == "succeeded"
