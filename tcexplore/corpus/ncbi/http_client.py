"""An HTTP client for one of NLM's services, with this computer's proxy and certificates."""

import os
import ssl

import httpx
import truststore

from tcexplore import __version__
from tcexplore.base.errors import SettingsError
from tcexplore.corpus.ncbi.settings import CERTIFICATES_VARIABLE, Service

TIMEOUT = httpx.Timeout(60, connect=5)


def http_client(service: Service) -> httpx.AsyncClient:
    address, certificates = _checked_address(service), _certificates()
    headers = {"User-Agent": f"tcexplore/{__version__}"}
    try:
        return httpx.AsyncClient(base_url=address, headers=headers, timeout=TIMEOUT, verify=certificates)
    except (httpx.InvalidURL, ValueError, ImportError):
        # Not chained, since the address of a proxy may hold a password.
        raise SettingsError(
            "The proxy that is set cannot be used. Give HTTPS_PROXY an address such as "
            "http://proxy.example.org:8080, and unset ALL_PROXY."
        ) from None


def _certificates() -> ssl.SSLContext:
    """A TLS context with the certificates that the system trusts, and those that the user names."""
    if not (path := os.environ.get(CERTIFICATES_VARIABLE)):
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # OpenSSL reads such a file alike on every platform. It adds the system's store, except macOS's keychain.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_default_certs()
    try:
        context.load_verify_locations(path)
    except OSError as error:
        raise SettingsError(
            f"{CERTIFICATES_VARIABLE} names {path}, which is not a readable file of PEM (Base-64) "
            "certificates. Correct it, or unset it."
        ) from error
    return context


def _checked_address(service: Service) -> httpx.URL:
    try:
        address = httpx.URL(service.address)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise SettingsError(f"Set {service.variable} to an address that starts with https://, or unset it.")
    return address
