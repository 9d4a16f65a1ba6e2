"""Starting kernels, and holding each cell to its limits from outside."""

import contextlib
import json
import os
import queue
import shutil
import site
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import IO, Any, Self

import psutil

import coursekit
from coursekit.homework.notebook import HomeworkError

# The limit counts processor time, so that a busy machine fails nobody. Code that only waits is
# stopped by the clock, after this many times the limit.
PATIENCE = 4
STARTING_SECONDS = 120
LONGEST_REPLY = 2**18
CACHES = ".cache"

_ENVIRONMENT = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")},
    "COURSEKIT_PROGRESS": "off",
    "JOBLIB_MULTIPROCESSING": "0",
    "LANG": "C.UTF-8",
    "MALLOC_ARENA_MAX": "1",
    "MPLBACKEND": "agg",
    "MPLCONFIGDIR": f"{CACHES}/matplotlib",
    "NUMBA_CACHE_DIR": f"{CACHES}/numba",
    "PATH": os.defpath,
    "PYTHONBREAKPOINT": "0",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}
_NEEDED_TO_START = ("SYSTEMROOT", "LD_LIBRARY_PATH")


@dataclass(frozen=True)
class Limits:
    """Processor seconds for a cell, memory for a kernel, and whether kernels are confined."""

    seconds: float = 30.0
    megabytes: int = 2048
    confined: bool = True


@dataclass(frozen=True)
class Outcome:
    """How a cell ended.

    Attributes
    ----------
    error, line
        The built-in type of what it raised, and where.
    detail
        The exception's own text. It may quote a hidden test, so only the master's is shown.
    diagnosis, missing
        What a failed verdict said; the name that was not defined.
    number
        The value of its last line, if that is a number.
    bound
        The names that it gave new values, with spaces between.
    fatal, statement
        "time", "memory" or "exit" if the kernel did not survive, and the statement at fault.
    """

    error: str = ""
    line: int = 0
    detail: str = ""
    diagnosis: str = ""
    missing: str = ""
    number: float | None = None
    bound: str = ""
    fatal: str = ""
    statement: int = 0

    @property
    def failed(self) -> bool:
        return bool(self.error or self.fatal)


class KernelsLost(HomeworkError):
    """Kernels cannot be had. No submission is to blame."""


class Kernel:
    """A process that runs cells. Nothing that it sends is trusted to be well formed."""

    def __init__(
        self, pid: int, requests: IO[bytes], replies: IO[bytes], folder: Path, limits: Limits
    ) -> None:
        self.folder, self.limits = folder, limits
        self._processes: list[psutil.Process] = []
        with contextlib.suppress(psutil.Error):
            self._processes.append(psutil.Process(pid))
        self._inbox: queue.Queue[dict[str, Any]] = queue.Queue()
        self._outbox: queue.Queue[bytes] = queue.Queue()
        self._statement = 0
        # Threads, because a kernel may stop reading or writing and Windows cannot poll a pipe.
        self._threads = [
            threading.Thread(target=self._write, args=(requests,), daemon=True),
            threading.Thread(target=self._read, args=(replies,), daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def wait_until_ready(self) -> bool:
        """Whether the kernel started."""
        try:
            return self._inbox.get(timeout=STARTING_SECONDS) == {"ready": True}
        except queue.Empty:
            return False

    def run(
        self,
        source: str,
        *,
        stop_at: int | None = None,
        keep: Sequence[str] = (),
        variables: dict[str, str] | None = None,
    ) -> Outcome:
        """Set `variables`, then run a cell up to its statement `stop_at`.

        The names in `keep` hold on to their values if the cell gives them a stub's placeholder.
        """
        request = {"source": source, "stop_at": stop_at, "keep": keep, "variables": variables or {}}
        self._statement = 0
        spent, started = self._usage()[0], time.monotonic()
        self._outbox.put(json.dumps(request).encode() + b"\n")
        while True:
            with contextlib.suppress(queue.Empty):
                return _outcome(self._inbox.get(timeout=0.05) | {"statement": self._statement})
            seconds, memory = self._usage()
            if max(seconds - spent, (time.monotonic() - started) / PATIENCE) > self.limits.seconds:
                return Outcome(fatal="time", statement=self._statement)
            if not self.limits.confined and memory > self.limits.megabytes * 2**20:
                return Outcome(fatal="memory", statement=self._statement)

    def close(self) -> None:
        """End the process."""
        for process in self._family():
            with contextlib.suppress(psutil.Error):
                process.kill()
        self._outbox.put(b"")
        for thread in self._threads:
            thread.join(timeout=5)

    def _family(self) -> list[psutil.Process]:
        family = list(self._processes)
        if family and not self.limits.confined:  # a confined kernel can have no children
            with contextlib.suppress(psutil.Error):
                family += family[0].children(recursive=True)
        return family

    def _usage(self) -> tuple[float, int]:
        seconds, memory = 0.0, 0
        for process in self._family():
            with contextlib.suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:2])
                memory += process.memory_info().rss
        return seconds, memory

    def _write(self, requests: IO[bytes]) -> None:
        with contextlib.suppress(OSError), requests:
            while line := self._outbox.get():
                requests.write(line)
                requests.flush()

    def _read(self, replies: IO[bytes]) -> None:
        with contextlib.suppress(ValueError, RecursionError, OSError), replies:
            while isinstance(reply := json.loads(replies.readline(LONGEST_REPLY)), dict):
                if isinstance(reply.get("statement"), int):
                    self._statement = reply["statement"]
                elif self._inbox.qsize() > 1:  # more replies than requests
                    break
                else:
                    self._inbox.put(reply)
        self._inbox.put({"fatal": "exit"})


def _outcome(reply: dict[str, Any]) -> Outcome:
    types: dict[str, Any] = {field.name: field.type for field in fields(Outcome)}
    if not all(isinstance(value, types.get(key, ())) for key, value in reply.items()):
        return Outcome(fatal="exit", statement=reply["statement"])
    return Outcome(**reply)


class Launcher:
    """Starts fresh kernels, each in a scratch folder of its own that holds copies of `files`."""

    def __init__(self, limits: Limits, files: Sequence[Path] = ()) -> None:
        self.limits, self.files = limits, files
        self._scratch = tempfile.TemporaryDirectory(prefix="coursekit-", ignore_cleanup_errors=True)
        self._home = Path(self._scratch.name, "parent")
        (self._home / CACHES).mkdir(parents=True)
        self._lock, self._stopped = threading.Lock(), False
        self._running: set[Kernel] = set()
        if limits.confined:
            self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                self._parent = _python("run_parent", self._home, theirs, subprocess.DEVNULL)

    @contextlib.contextmanager
    def kernel(self) -> Iterator[Kernel]:
        """A new kernel, which ends with the block."""
        with contextlib.ExitStack() as stack:
            folder = Path(tempfile.mkdtemp(dir=self._scratch.name))
            stack.callback(_remove, folder)
            shutil.copytree(self._home / CACHES, folder / CACHES)
            copy_files(self.files, folder)
            with self._lock:
                self._require_running()
                if self.limits.confined:
                    kernel = self._fork(folder)
                else:
                    process = _python("run_unconfined", folder, subprocess.PIPE, subprocess.PIPE)
                    stack.callback(process.wait)
                    assert process.stdin and process.stdout
                    kernel = Kernel(process.pid, process.stdin, process.stdout, folder, self.limits)
                self._running.add(kernel)
            stack.callback(self._running.discard, kernel)
            stack.callback(kernel.close)
            if not kernel.wait_until_ready():
                raise KernelsLost("A kernel did not start. Any message above says why.")
            yield kernel
            self._require_running()  # or else a kernel that was stopped would seem to have failed

    def learn_from(self, kernel: Kernel) -> None:
        """Give later kernels the libraries and compiled code of one that ran the master."""
        listing = "import sys, pathlib; pathlib.Path({!r}).write_text(' '.join(sys.modules))"
        modules = kernel.folder / "modules.txt"
        if kernel.run(listing.format(str(modules))).failed:
            return
        if (kernel.folder / CACHES).is_dir():
            shutil.copytree(kernel.folder / CACHES, self._home / CACHES, dirs_exist_ok=True)
        if self.limits.confined:
            for module in modules.read_text(encoding="utf-8").split():
                self._control.send(json.dumps({"module": module}).encode())

    def stop(self) -> None:
        """End every kernel, and start no more."""
        with self._lock:
            self._stopped = True
            for kernel in list(self._running):
                kernel.close()

    def _require_running(self) -> None:
        if self._stopped or (self.limits.confined and self._parent.poll() is not None):
            raise KernelsLost("The kernels were stopped. Run the same command to carry on.")

    def _fork(self, folder: Path) -> Kernel:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        order = json.dumps({"folder": str(folder), "megabytes": self.limits.megabytes})
        try:
            socket.send_fds(self._control, [order.encode()], [their_requests, their_replies])
            pid = int(self._control.recv(32))
        except (OSError, ValueError) as error:
            raise KernelsLost("Kernels cannot start. Any message above says why.") from error
        finally:
            os.close(their_requests)
            os.close(their_replies)
        return Kernel(pid, open(requests, "wb"), open(replies, "rb"), folder, self.limits)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.stop()
        if self.limits.confined:
            self._control.close()
            self._parent.kill()
            self._parent.wait()
        with contextlib.suppress(RecursionError):
            self._scratch.cleanup()


def copy_files(files: Sequence[Path], folder: Path) -> None:
    """Copy files and whole folders into `folder`."""
    for file in files:
        if file.is_dir():
            shutil.copytree(file, folder / file.name)
        else:
            shutil.copyfile(file, folder / file.name)


def _remove(folder: Path) -> None:
    with contextlib.suppress(RecursionError):  # folders may be nested without end
        shutil.rmtree(folder, ignore_errors=True)


def _python(function: str, folder: Path, stdin: Any, stdout: Any) -> subprocess.Popen[bytes]:
    """Call a function of `shell` in a new Python, with none of the instructor's environment."""
    environment = _ENVIRONMENT | dict.fromkeys(("HOME", "USERPROFILE"), str(folder))
    environment |= {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
    environment["PYTHONUSERBASE"] = site.getuserbase()
    code = (
        f"import sys; sys.path.append({str(Path(coursekit.__file__).parents[1])!r}); "
        f"from coursekit.homework import shell; shell.{function}()"
    )
    return subprocess.Popen(
        [sys.executable, "-P", "-c", code],
        cwd=folder,
        env=environment,
        stdin=stdin,
        stdout=stdout,
        start_new_session=True,
    )
