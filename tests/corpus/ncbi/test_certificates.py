"""Networks that inspect TLS answer with a certificate from an authority of their own."""

import select
import socket
import socketserver
import ssl
import sys
import threading
from contextlib import suppress

import pytest
import trustme

from support.corpora import themed_records
from support.ncbi import serving_ncbi
from tcexplore.base.errors import SettingsError
from tcexplore.corpus.ncbi.client import PubMed
from tcexplore.corpus.ncbi.connection import NetworkError
from tcexplore.corpus.ncbi.settings import CERTIFICATES_VARIABLE, EUTILS, Identity


@pytest.fixture
def hospital(ncbi, monkeypatch, tmp_path, request):
    """The file of the authority that signed PubMed's certificate, which is for localhost unless told."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate = authority.issue_cert(getattr(request, "param", "localhost"))
    # The authority's own is sent too: Wine 8, unlike Windows, accepts a chain that ends in no root at all.
    (tmp_path / "server.pem").write_bytes(
        certificate.private_key_and_cert_chain_pem.bytes() + authority.cert_pem.bytes()
    )
    context.load_cert_chain(tmp_path / "server.pem")
    authority.cert_pem.write_to_path(tmp_path / "hospital.pem")
    ncbi.add(themed_records(8))
    monkeypatch.delenv(CERTIFICATES_VARIABLE, raising=False)
    monkeypatch.setenv("no_proxy", "localhost")
    with serving_ncbi(ncbi, context) as port:
        monkeypatch.setenv(EUTILS.variable, f"https://localhost:{port}/eutils/")
        yield tmp_path / "hospital.pem"


def count():
    with PubMed(Identity("secret")) as pubmed:
        return pubmed.count("all[sb]")


def test_an_unknown_authority_is_explained_and_is_sent_nothing(ncbi, hospital):
    with pytest.raises(NetworkError, match=r"does not trust the certificate.*ask IT.*SSL_CERT_FILE"):
        count()
    assert not ncbi.requests


def test_a_named_file_is_trusted(hospital, monkeypatch):
    monkeypatch.setenv(CERTIFICATES_VARIABLE, str(hospital))
    assert count() == 8


def test_a_named_file_does_not_vouch_for_other_authorities(hospital, monkeypatch):
    trustme.CA().cert_pem.write_to_path(hospital)
    monkeypatch.setenv(CERTIFICATES_VARIABLE, str(hospital))
    with pytest.raises(NetworkError, match="does not trust the certificate"):
        count()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a test would have to change the real store")
@pytest.mark.parametrize("names_another", [False, True])
def test_the_systems_store_is_trusted(hospital, monkeypatch, tmp_path, names_another):
    monkeypatch.setattr(
        ssl.SSLContext, "set_default_verify_paths", lambda self: self.load_verify_locations(hospital)
    )
    if names_another:  # as conda does, unasked
        trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
        monkeypatch.setenv(CERTIFICATES_VARIABLE, str(tmp_path / "other.pem"))
    assert count() == 8


@pytest.mark.parametrize("hospital", ["another.example.org"], indirect=True)
def test_a_trusted_certificate_for_another_server_is_refused(hospital, monkeypatch):
    monkeypatch.setenv(CERTIFICATES_VARIABLE, str(hospital))
    with pytest.raises(NetworkError, match="does not trust the certificate"):
        count()


@pytest.mark.parametrize("content", [None, b"not a certificate"])
def test_an_unusable_file_is_named(ncbi, monkeypatch, tmp_path, content):
    if content:
        (tmp_path / "ours.cer").write_bytes(content)
    monkeypatch.setenv(CERTIFICATES_VARIABLE, str(tmp_path / "ours.cer"))
    with pytest.raises(SettingsError, match=r"SSL_CERT_FILE names .*ours\.cer"):
        count()


class Tunnel(socketserver.BaseRequestHandler):
    """A proxy that leads to ports of this computer only."""

    def handle(self):
        target = self.request.recv(4096).split()[1].decode()
        self.server.targets.append(target)
        with socket.create_connection(("127.0.0.1", int(target.split(":")[1]))) as far, suppress(OSError):
            self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {far: self.request, self.request: far}
            while block := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(block)


def test_a_proxy_is_used_with_the_same_certificates(hospital, monkeypatch):
    with socketserver.TCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        proxy.targets = []
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        for name in ("no_proxy", "NO_PROXY", "https_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{proxy.server_address[1]}")
        monkeypatch.setenv(CERTIFICATES_VARIABLE, str(hospital))
        assert count() == 8
    assert proxy.targets == [EUTILS.address.split("/")[2]]


@pytest.mark.parametrize("address", ["ftp://127.0.0.1", "http://127.0.0.1:port"])
def test_an_unusable_proxy_is_named(ncbi, monkeypatch, address):
    monkeypatch.setenv("https_proxy", address)
    with pytest.raises(SettingsError, match="HTTPS_PROXY"):
        count()
