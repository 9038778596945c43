"""Takes the commands, paths and probes from the files in deploy/, and has the real programs serve a job with them.

No container engine and no service manager runs, so what those would enforce is not tested.
"""

import re
import shlex
import shutil
import ssl
import subprocess
import unittest
import urllib.request
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import]
from rehearsal import PROGRAMS, Rehearsal

DEPLOY = Path(__file__).resolve().parents[2] / "deploy"


def drain_seconds(command: list[str]) -> int:
    return next(int(word.partition("=")[2]) for word in command if word.startswith("--drain-timeout="))


class Compose(Rehearsal):
    def test_serves_a_job(self) -> None:
        services = yaml.safe_load((DEPLOY / "container/compose.yaml").read_text())["services"]
        init, server, worker = (services[name] for name in ("init", "server", "worker"))
        # Only those that the image gives to its user can be written to.
        owned = re.findall(r"install -d --owner=vix .*", (DEPLOY / "container/Dockerfile").read_text())[0].split()
        for volume in init["volumes"] + server["volumes"] + worker["volumes"]:
            path = volume.removesuffix(":ro").rpartition(":")[2]
            self.assertIn(path, owned)
            self.folder(path)

        self.environment["VIX_HOST"] = "localhost"
        for _ in ("the first `up`", "the next"):
            self.call([word.replace("$$", "$") for word in init["command"]])
        self.start(server["command"])
        self.wait_until(lambda: self.attempt(server["healthcheck"]["test"][1:]).returncode == 0)
        self.start(worker["command"])
        self.serve_a_job_and_stop("/var/lib/vix")
        self.assertNotEqual(self.attempt(server["healthcheck"]["test"][1:]).returncode, 0)
        self.assertGreater(int(worker["stop_grace_period"].removesuffix("s")), drain_seconds(worker["command"]))

    def test_the_image_gets_the_libraries_and_no_tool(self) -> None:
        programs = [str(PROGRAMS / name) for name in ("vixclient", "vixserver", "vixworker", "vixrunner")]
        packages = self.call([str(DEPLOY / "container/runtime-packages.sh"), *programs]).split()
        self.assertLessEqual({"libc6", "libsqlite3-0", "libembree3-3"}, set(packages))
        self.assertEqual([name for name in packages if name.endswith("-dev")], [])


class Kubernetes(Rehearsal):
    def setUp(self) -> None:
        super().setUp()
        self.source = Path(shutil.copytree(DEPLOY / "kubernetes", self.root / "kubernetes",
                                           ignore=shutil.ignore_patterns("secrets")))
        self.objects = {document["kind"]: document for path in self.source.rglob("*.yaml")
                        for document in yaml.safe_load_all(path.read_text())}
        self.call([str(self.source / "make-secrets.sh")])
        self.secrets = {secret["name"]: {Path(file).name: self.source / file for file in secret["files"]}
                        for secret in self.objects["Kustomization"]["secretGenerator"]}

    def mount(self, pod: Any, container: Any) -> list[str]:
        """Gives the container its volumes, and returns its command."""
        secrets = {volume["name"]: volume["secret"]["secretName"] for volume in pod["volumes"] if "secret" in volume}
        for mount in container["volumeMounts"]:
            if mount["name"] in secrets:
                for name, file in self.secrets[secrets[mount["name"]]].items():
                    shutil.copy(file, self.folder(mount["mountPath"]) / name)
            elif mount["mountPath"] != "/tmp":
                self.folder(mount["mountPath"])
        values = {variable["name"]: variable["name"].lower() for variable in container.get("env", [])}
        return [re.sub(r"\$\((\w+)\)", lambda name: str(values[name[1]]), word) for word in container["command"]]

    def get(self, server: Any, where: Any, headers: dict[str, str]) -> str:
        port = next(port["containerPort"] for port in server["ports"] if port["name"] == where["port"])
        url = self.local(f"{where['scheme'].lower()}://vix:{port}{where['path']}")
        trust = ssl.create_default_context(cafile=self.secrets["vix-monitor"]["certificate.pem"])
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}),
                                             urllib.request.HTTPSHandler(context=trust))
        with opener.open(urllib.request.Request(url, headers=headers)) as response:
            return str(response.read().decode())

    def is_ready(self, server: Any) -> bool:
        try:
            for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
                self.get(server, server[probe]["httpGet"], {})
        except OSError:
            return False
        return True

    def test_serves_a_job_its_probes_and_the_metric_that_scales_it(self) -> None:
        pod, workers = (self.objects[kind]["spec"]["template"]["spec"] for kind in ("StatefulSet", "Deployment"))
        server = pod["containers"][0]
        self.call(self.mount(pod, pod["initContainers"][0]))
        self.start(self.mount(pod, server))
        self.wait_until(lambda: self.is_ready(server))

        scrape = self.objects["ServiceMonitor"]["spec"]["endpoints"][0]
        credentials = scrape["authorization"]["credentials"]
        token = self.secrets[credentials["name"]][credentials["key"]].read_text().strip()
        metrics = self.get(server, scrape, {"Authorization": f"Bearer {token}"})
        query = self.objects["ScaledObject"]["spec"]["triggers"][0]["metadata"]["query"]
        self.assertIn(re.findall(r"vix_\w+", query)[0] + " 0", metrics.splitlines())

        worker = self.mount(workers, workers["containers"][0])
        self.start(worker)
        self.serve_a_job_and_stop("/var/lib/vix/data")
        self.assertGreater(workers["terminationGracePeriodSeconds"], drain_seconds(worker))


def settings(unit: str) -> dict[str, str]:
    text = (DEPLOY / "systemd" / unit).read_text().replace("\\\n", " ")
    return dict(re.findall(r"^(\w+)=(.*)$", text, re.MULTILINE))


class Systemd(Rehearsal):
    def test_serves_a_job(self) -> None:
        server, worker = settings("vixserver.service"), settings("vixworker@.service")
        configuration = (DEPLOY / "systemd/vixserver.toml").read_text()
        (self.folder("/etc/vix") / "vixserver.toml").write_text(self.local(configuration))
        self.call(["vixserver", "init", "--data=/var/lib/vix", "--host=localhost", "--out=/etc/vix/keys"])
        name, _, file = worker["LoadCredential"].partition(":")
        shutil.copy(self.local(file), self.root / name)

        specifiers = {"d": str(self.root), "C": "/var/cache", "H": "host", "i": "1"}
        command = shlex.split(re.sub(r"%(\w)", lambda letter: specifiers[letter[1]], worker["ExecStart"]))
        self.start(shlex.split(server["ExecStart"]))
        self.start(command)
        self.serve_a_job_and_stop("/var/lib/vix")
        self.assertGreater(int(worker["TimeoutStopSec"]), drain_seconds(command))

    def test_systemd_finds_no_fault(self) -> None:
        for unit in (DEPLOY / "systemd").glob("*.service"):
            copy = self.root / unit.name
            copy.write_text(self.local(unit.read_text()))
            # It exits with 0 after a setting that it does not know.
            result = subprocess.run(["systemd-analyze", "verify", copy], capture_output=True, text=True)
            self.assertEqual((result.returncode, re.findall(r".*vix.*", result.stderr)), (0, []))


if __name__ == "__main__":
    unittest.main()
