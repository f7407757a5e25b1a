"""Tunnels through a proxy, and which hosts go without."""

import asyncio
import socket
import ssl

import pytest
import trustme

from survey.errors import SurveyError
from tests.support.crawling import survey
from tests.support.web import xml


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def tls(tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("secure.localhost", "127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    return tls


async def http_greeting(reader, writer):
    request = await reader.readuntil(b"\r\n\r\n")
    assert b"Proxy-Authorization: Basic dXNlcjpAMQ==" in request
    writer.write(b"HTTP/1.1 200 Connected\r\n\r\n")
    host, port = request.split()[1].decode().split(":")
    return host, int(port)


async def socks_greeting(reader, writer):
    await reader.readexactly((await reader.readexactly(2))[1])
    writer.write(b"\5\2")
    assert await reader.readexactly(9) == b"\1\4user\2@1"
    writer.write(b"\1\0")
    host = await reader.readexactly((await reader.readexactly(5))[4])
    port = int.from_bytes(await reader.readexactly(2))
    writer.write(b"\5\0\0\1" + bytes(6))
    return host.decode(), port


def tunnelling(greeting, asked):
    async def copy(reader, writer):
        while data := await reader.read(2**16):
            writer.write(data)
        writer.close()

    async def tunnel(reader, writer):
        host, port = await greeting(reader, writer)
        asked.add(host)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer), return_exceptions=True)

    return tunnel


@pytest.mark.parametrize("scheme", ["http", "https", "socks5", "socks5h"])
def test_a_site_is_reached_through_a_tunnel(web, folder, monkeypatch, tls, scheme):
    asked = set()
    tunnel = tunnelling(socks_greeting if "socks" in scheme else http_greeting, asked)
    port = web.listen(tls=tls if scheme == "https" else None, answer=tunnel)
    monkeypatch.setenv("all_proxy", f"{scheme}://user:%401@127.0.0.1:{port}")
    sites = [web.site("secure", {"/": xml("urn:a")}, port=web.listen(tls=tls), scheme="https")]
    sites += [web.site("plain", {"/": xml("urn:a")})] * ("socks" in scheme)
    run = survey(folder, *sites)
    assert all(run.namespaces(site) == {"urn:a"} for site in sites)
    assert asked == {site.host for site in sites}
    assert not any("proxy-authorization" in request.headers for request in web.log)


def test_a_proxys_refusal_is_recorded_without_its_password(web, folder, monkeypatch):
    async def refuse(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 407 Who are you?\r\n\r\n")
        writer.close()

    monkeypatch.setenv("https_proxy", f"user:secret@127.0.0.1:{web.listen(answer=refuse)}")
    site = web.site("a", scheme="https")
    assert survey(folder, site).column("detail", site) == {"/": "the proxy answered 407"}


def test_a_range_in_no_proxy_holds_for_addresses_and_for_names(web, folder, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{web.port}")
    monkeypatch.setenv("no_proxy", "fd00::/8, 127.0.0.0/30,elsewhere.example/x")
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", ("127.0.0.1", 0))])
    sites = [web.site(name, {"/": xml("urn:a")}) for name in ("127.0.0.1", "intranet.example", "127.0.0.9")]
    survey(folder, *sites)
    assert [site.asked[0] for site in sites] == ["/robots.txt", "/robots.txt", f"{sites[2].url}/robots.txt"]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("socks4://me:secret@127.0.0.1:1", "names a socks4 proxy"),
        ("http://me:secret@[", "is not a proxy's URL"),
    ],
)
def test_a_proxy_that_cannot_be_used_is_named(web, folder, monkeypatch, value, cause):
    monkeypatch.setenv("all_proxy", value)
    with pytest.raises(SurveyError, match=f"ALL_PROXY {cause}") as refusal:
        survey(folder, web.site("a"))
    assert "secret" not in str(refusal.value)
