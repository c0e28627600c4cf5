"""A private H2O server that cannot outlive the process that started it."""

import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from importlib.resources import files
from io import StringIO
from pathlib import Path
from uuid import uuid4

import h2o
from h2o.exceptions import H2OConnectionError, H2OServerError

from rashomon_lab.training.engines.candidate import EngineDied
from rashomon_lab.training.memory import available_memory

LOOPBACK = "127.0.0.1"
USER = "rashomon"
START_SECONDS = 120
PORTS = range(10_000, 32_000, 2)
"""Below those that the system gives to outgoing connections. Java takes seconds to start, and in
that time any program's request could be given a port that was free when we looked."""

# However its parent ends, even by kill -9, this guard's input closes, and it kills the JVM.
GUARD = """
import subprocess, sys, threading, os
jvm = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
threading.Thread(target=lambda: (os.read(0, 1), jvm.kill()), daemon=True).start()
jvm.wait()
"""


@contextmanager
def private_server(folder: Path, cores: int) -> Iterator[None]:
    """Point H2O's client at a new server, and afterwards back at whatever it had."""
    port, log = _free_ports(), folder / "h2o.log"
    # With a list of its nodes, H2O does not look for others by multicast.
    (folder / "nodes").write_text(f"{LOOPBACK}:{port}\n")
    # Other users of a shared machine can reach loopback too. The folder is closed to them.
    name, password = f"rashomon-{uuid4().hex}", secrets.token_hex()
    (folder / "users").write_text(f"{USER}: {password}\n")
    command = [
        *("java", f"-Xmx{available_memory() // 3 >> 20}m", f"-XX:ActiveProcessorCount={cores}"),
        *("-XX:-UsePerfData", f"-Djava.io.tmpdir={folder}", "-Dsys.ai.h2o.telemetry.disabled=true"),
        *("-jar", files("h2o") / "backend" / "bin" / "h2o.jar", "-name", name, "-nthreads", cores),
        *("-ip", LOOPBACK, "-web_ip", LOOPBACK, "-port", port, "-flatfile", folder / "nodes"),
        *("-ice_root", folder, "-log_level", "WARN"),
        # H2O refuses any Java newer than 17 without this, which its own launcher passes too.
        "-allow_unsupported_java",
        *("-hash_login", "-login_conf", folder / "users"),
    ]
    theirs = h2o.connection()
    with log.open("wb") as output:
        guard = subprocess.Popen(
            [sys.executable, "-I", "-c", GUARD, *map(str, command)],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            cwd=folder,
            start_new_session=True,
        )
    try:
        with redirect_stdout(StringIO()):  # The client prints notices and progress bars.
            _connect(guard, port, password, log)
            if h2o.cluster().cloud_name != name:
                raise EngineDied(f"another program took port {port} before H2O could")
            with server_errors():
                yield
    finally:
        guard.communicate()
        if (ours := h2o.connection()) is not theirs:
            ours.close()
            h2o.h2o.h2oconn = theirs


@contextmanager
def server_errors() -> Iterator[None]:
    """A server that has gone fails the fit, where any other error only fails one model."""
    try:
        yield
    except EngineDied:
        raise
    except Exception as error:
        try:
            h2o.api("GET /3/Cloud")
        except (H2OConnectionError, H2OServerError):
            raise EngineDied("H2O's Java process has died") from error
        if isinstance(error, OSError):  # H2O's way to say that a job of its own failed.
            raise RuntimeError(str(error).splitlines()[0]) from error
        raise


def _connect(guard: subprocess.Popen, port: int, password: str, log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while guard.poll() is None and time.monotonic() < deadline:
        with suppress(H2OConnectionError, H2OServerError):
            h2o.connect(
                ip=LOOPBACK, port=port, auth=(USER, password), verbose=False, telemetry=False
            )
            return
        time.sleep(0.1)
    last_words = log.read_text(errors="replace").strip().rpartition("\n")[2]
    raise EngineDied(f"H2O's Java process did not start: {last_words}")


def _free_ports() -> int:
    """H2O takes a port and the one after it."""
    # In random order, so that fits that start together pick different ones.
    for port in secrets.SystemRandom().sample(PORTS, 100):
        with socket.socket() as first, socket.socket() as second, suppress(OSError):
            first.bind((LOOPBACK, port))
            second.bind((LOOPBACK, port + 1))
            return port
    raise EngineDied(f"H2O found no free port from {PORTS.start} to {PORTS.stop} on {LOOPBACK}")
