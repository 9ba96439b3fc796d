import atexit
import contextlib
import html
import signal
import sys
import threading
from collections.abc import Iterator

from . import _native


class Server:
    """A running server, from `Model.serve`. As a context, it stops at the end of the block."""

    def __init__(self, native: _native.Server) -> None:
        self._native = native
        self._stopped = threading.Event()
        atexit.register(self.stop)  # which also keeps it running when no variable holds it

    def __repr__(self) -> str:
        return f"<carl.Server at {self.url}{', stopped' if self._stopped.is_set() else ''}>"

    def _repr_html_(self) -> str:
        url = html.escape(self.url)
        return (
            "The server has stopped."
            if self._stopped.is_set()
            else f'<a href="{url}" target="_blank">{url}</a>'
        )

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def url(self) -> str:
        """The address of its first page."""
        return self._native.url()

    def open(self) -> None:
        """Shows its first page in your browser."""
        import webbrowser

        webbrowser.open(self.url)

    def wait(self) -> None:
        """Says where it is, waits for Ctrl-C, SIGTERM or another thread's `stop`, and stops it."""
        with contextlib.suppress(KeyboardInterrupt), _sigterm_as_interrupt():
            print(f"Serving at {self.url} until you interrupt it", file=sys.stderr, flush=True)
            while not self._stopped.wait(0.2):  # a signal that another thread takes ends no wait
                pass
        self.stop()

    def stop(self) -> None:
        """Takes no more requests, and waits for those that have begun."""
        self._native.stop()
        self._stopped.set()
        atexit.unregister(self.stop)


@contextlib.contextmanager
def _sigterm_as_interrupt() -> Iterator[None]:
    """Only where SIGTERM would otherwise end the process at once."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
