"""Builds the add-on's zip, and runs one suite in one Blender, with a private server and preferences of its own.

    VIX_PROGRAMS=build/bin run_in_blender.py Results|Window [WORD]

Only tests with WORD in their names run. $BLENDER names another Blender, and pictures are kept in $VIX_PICTURES if set.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main(suite: str, word: str = "") -> int:
    programs = Path(os.environ["VIX_PROGRAMS"]).resolve()
    blender = os.environ.get("BLENDER", "blender")
    start = {"Results": [blender, "--background"],
             "Window": ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x800x24", blender,
                        "--enable-event-simulate"]}[suite]
    with tempfile.TemporaryDirectory() as folder:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("VIX_")}
        environment |= {"VIX_HOME": f"{folder}/home", "VIX_PROGRAMS": str(programs), "VIX_TEST_WORD": word,
                        "VIX_PICTURES": os.environ.get("VIX_PICTURES", folder), "TMPDIR": folder,
                        "BLENDER_USER_SCRIPTS": f"{folder}/scripts", "BLENDER_USER_CONFIG": f"{folder}/config",
                        "BLENDER_USER_EXTENSIONS": f"{folder}/extensions", "PYTHONDONTWRITEBYTECODE": "1",
                        # Debian's Blender takes the first Python on PATH for its own, and needs Debian's numpy.
                        "PATH": "/usr/bin:" + os.environ["PATH"]}
        for name in ("scripts", "config", "extensions"):
            Path(folder, name).mkdir()
        subprocess.run([sys.executable, "-B", HERE.parents[1] / "client/blender/make_zip.py"], cwd=folder, check=True)
        script = (f"import sys; sys.dont_write_bytecode = True; sys.path.insert(0, {str(HERE)!r}); "
                  f"import {suite.lower()}_test as suite; suite.main()")
        command = [*start, "--factory-startup", "-noaudio", "--python-exit-code", "1", "--python-expr", script]
        try:
            run = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        finally:
            subprocess.run([programs / "vixclient", "shutdown"], env=environment, capture_output=True)
        sys.stdout.buffer.write(run.stdout)
        for crash in Path(folder).glob("*.crash.txt"):
            sys.stdout.buffer.write(crash.read_bytes())
        # Blender only prints what a panel or a modal operator raises.
        return 0 if run.returncode == 0 and Path(folder, "passed").exists() and b"Traceback" not in run.stdout else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
