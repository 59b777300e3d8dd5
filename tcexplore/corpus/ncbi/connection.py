"""Talking to one server: how long to wait, what is tried again, and how a failure is put to the user."""

import re
import ssl
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import inf
from time import monotonic
from typing import Any, Self, TypeVar

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, stop_before_delay

from tcexplore.base.errors import TcexploreError
from tcexplore.corpus.ncbi.http_client import http_client
from tcexplore.corpus.ncbi.settings import CERTIFICATES_VARIABLE, Service
from tcexplore.corpus.ncbi.waiting import pause, wait_for

ATTEMPTS, IMPATIENT_ATTEMPTS = 5, 3
FIRST_WAIT_SECONDS = 1.0
MAX_WAIT_SECONDS = 60
# For one attempt at a whole reply, however it drips; and for all attempts together, where someone is waiting.
REPLY_SECONDS, IMPATIENT_SECONDS = 180, 20

_UNREACHABLE = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)

T = TypeVar("T")


class NetworkError(TcexploreError):
    """A server cannot be reached, or will not give what was asked for."""


class TransientError(Exception):
    """A bad reply that may be good next time. The message is a clause that a user may see."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class _OverdueError(httpx.ReadTimeout):
    """The whole reply took too long, though bytes may have kept coming."""


class Connection:
    """Use it in a `with` block. Call `get`, `post` and `stream` inside a function given to `with_retries`."""

    def __init__(self, service: Service, *, patient: bool = True) -> None:
        self.service = service
        self._attempts = ATTEMPTS if patient else IMPATIENT_ATTEMPTS
        self._patience = inf if patient else IMPATIENT_SECONDS
        self._deadline = inf
        self._has_answered = False
        self._http = http_client(service)
        self._http.event_hooks["response"].append(self._note_answer)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        wait_for(self._http.aclose())

    def get(self, address: str) -> httpx.Response:
        return self._send(self._http.build_request("GET", address), follow_redirects=True)

    def post(self, address: str, form: Mapping[str, str]) -> httpx.Response:
        return self._send(self._http.build_request("POST", address, data=form))

    @contextmanager
    def stream(
        self, address: str, headers: Mapping[str, str]
    ) -> Iterator[tuple[httpx.Response, Iterator[bytes]]]:
        """The response, and the blocks of its body. These may take any time, as long as they keep coming."""
        request = self._http.build_request("GET", address, headers=headers)
        response = self._send(request, follow_redirects=True, stream=True)
        # Raw, or a .gz that is labelled as gzip-encoded would be unpacked and fail its checksum.
        blocks = response.aiter_raw()
        try:
            yield response, iter(lambda: wait_for(anext(blocks, b"")), b"")
        finally:
            wait_for(response.aclose())

    def with_retries(self, attempt: Callable[[], T]) -> T:
        """The result of `attempt`, which is called again after a fault that may pass."""
        self._deadline = monotonic() + self._patience
        retrying = Retrying(
            retry=retry_if_exception(self._may_pass),
            stop=stop_after_attempt(self._attempts) | stop_before_delay(self._patience),
            wait=_wait_seconds,
            sleep=pause,
            reraise=True,
        )
        try:
            return retrying(attempt)
        except (httpx.RequestError, TransientError) as error:
            raise NetworkError(self._explain(error, retrying.statistics["attempt_number"])) from error

    def check(self, response: httpx.Response, reason: str = "", *, may_pass: bool = False) -> None:
        """Raise unless the status is a success. `reason` is the server's own, made safe to show."""
        if response.is_success:
            return
        cause = f"HTTP {response.status_code}" + (f", “{reason}”" if reason else "")
        if may_pass or response.is_server_error or response.status_code in (408, 429):
            asked = response.headers.get("Retry-After", "")
            raise TransientError(f"it is busy or down ({cause})", float(asked) if asked.isdecimal() else 0)
        raise NetworkError(
            f"{self.service.name} refused the request ({cause}). If that goes on, {self.service.instead}."
        )

    def _send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        seconds = min(REPLY_SECONDS, max(self._deadline - monotonic(), 0))
        try:
            return wait_for(self._http.send(request, **options), seconds)
        except TimeoutError as error:
            raise _OverdueError("The reply took too long.", request=request) from error
        except ssl.SSLError as error:  # httpx wraps only those of the handshake.
            raise httpx.ReadError(str(error), request=request) from error

    async def _note_answer(self, _: httpx.Response) -> None:
        self._has_answered = True

    def _may_pass(self, error: BaseException) -> bool:
        # Someone who is offline should hear so at once. A connection that drops half-way is worth a wait.
        if isinstance(error, _UNREACHABLE):
            return self._has_answered
        return isinstance(error, httpx.RequestError | TransientError)

    def _explain(self, error: Exception, attempts: int) -> str:
        name, instead = self.service.name, self.service.instead
        if distrust := next(filter(_is_distrust, _causes(error)), None):
            return (
                f"This computer does not trust the certificate that came from {name}, so nothing was sent "
                f"({getattr(distrust, 'verify_message', distrust)}). If your network inspects secure "
                "connections, as hospitals' do, ask IT to install its certificate, or set "
                f"{CERTIFICATES_VARIABLE} to a PEM file of it. Or {instead}."
            )
        if isinstance(error, _UNREACHABLE):
            return (
                f"Cannot reach {name}. Check the internet connection and try again, or {instead}. "
                f"({_reason(error)})"
            )
        if isinstance(error, _OverdueError) and self._patience < inf:
            return f"{name} did not answer within {self._patience} seconds. Try again later, or {instead}."
        cause = error if isinstance(error, TransientError) else "the connection broke or timed out"
        times = f" {attempts} times in a row" if attempts > 1 else ""
        kept = "; whatever has been downloaded is kept for then" if self._patience == inf else ""
        return f"{name} failed{times}: {cause}. Try again later{kept}."


def _wait_seconds(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.retry_after if isinstance(error, TransientError) else 0
    return min(max(FIRST_WAIT_SECONDS * 2 ** (state.attempt_number - 1), asked), MAX_WAIT_SECONDS)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _is_distrust(error: BaseException) -> bool:
    return isinstance(error, ssl.SSLCertVerificationError)


def _reason(error: Exception) -> str:
    if isinstance(error, httpx.ConnectTimeout):
        return "Nothing answered"
    return re.sub(r"\[Errno -?\d+\] ", "", str(error)) or "The connection was closed"
