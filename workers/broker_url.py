"""Reading `--broker`: which kind it is, and the options that kombu does not take from a URL by itself."""

import ssl
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from urllib.parse import SplitResult, parse_qsl, quote, urlencode, urlsplit

from ..schemas.errors import ConfigurationError

Kind = Literal["memory", "redis", "amqp"]

_KINDS: dict[str, Kind] = {
    "memory": "memory",
    "redis": "redis",
    "rediss": "redis",
    "sentinel": "redis",
    "amqp": "amqp",
    "amqps": "amqp",
    "pyamqp": "amqp",
}
_KOMBU_OPTIONS = ("connect_timeout", "credential_provider", "heartbeat", "login_method", "virtual_host")
_SENTINEL_OPTIONS = ("master_name", "sentinel_username", "sentinel_password")
_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_TLS_OPTIONS = ("ssl", "ssl_cert_reqs", "ssl_check_hostname", "ssl_ciphers", *_TLS_FILES)
_REDIS_TLS_OPTIONS = ("ssl_ca_data", "ssl_ca_path", "ssl_password")
_CERTIFICATE_CHECKS = {"required": ssl.CERT_REQUIRED, "optional": ssl.CERT_OPTIONAL, "none": ssl.CERT_NONE}
_NO = ("false", "no", "0")


@dataclass(frozen=True)
class BrokerUrl:
    kind: Kind
    url: str
    """For kombu: one address or several, without the options that are in the fields below."""
    tls: dict[str, Any] | None = None
    transport_options: dict[str, Any] = field(default_factory=dict)


def read_broker_url(given: str | None) -> BrokerUrl:
    """Several addresses are separated by `;`. A login, a database and options need be written on only one of them."""
    addresses = _split(given or "memory://")
    scheme = addresses[0].scheme
    kind = _KINDS[scheme]
    if kind == "memory":
        return BrokerUrl(kind, "memory://localhost")
    options = {name: value for address in addresses for name, value in parse_qsl(address.query)}
    _refuse_unknown(options, scheme)
    wants_tls = (
        any(address.scheme in ("rediss", "amqps") for address in addresses)
        or any(name.startswith("ssl_") for name in options)
        or options.get("ssl", "no").lower() not in _NO
    )
    tls = _tls(options, kind, addresses[0].hostname) if wants_tls else None
    transport_options = _sentinel(options, tls) if scheme == "sentinel" else {}
    return BrokerUrl(kind, _for_kombu(addresses, options), tls, transport_options)


def _split(given: str) -> list[SplitResult]:
    with suppress(ValueError):
        addresses = [urlsplit(address.strip()) for address in given.strip().rstrip(";").split(";")]
        if all(map(_is_sound, addresses)):
            return addresses
    escapes = ", ".join(f"{sign} as {quote(sign, safe='')}" for sign in "/?#;@[]")
    advice = f". In a password, percent-encode special characters: {escapes}" if "@" in given else ""
    form = "a URL such as redis://localhost:6379/0 or amqp://localhost, or several with ; between"
    raise ConfigurationError(f"--broker must be {form}{advice}")


def _is_sound(address: SplitResult) -> bool:
    """An @ after the host means that a password was cut in two, and its parts would be printed as host and path."""
    option_names = [option.partition("=")[0] for option in address.query.split("&")]
    is_cut = any("@" in part for part in (address.path, address.fragment, *option_names))
    return address.scheme in _KINDS and address.port != 0 and not is_cut


def _refuse_unknown(options: dict[str, str], scheme: str) -> None:
    known = [*_KOMBU_OPTIONS, *_TLS_OPTIONS]
    if _KINDS[scheme] == "redis":
        known += _REDIS_TLS_OPTIONS
    if scheme == "sentinel":
        known += _SENTINEL_OPTIONS
    if unknown := options.keys() - known:
        raise ConfigurationError(
            f"--broker: {scheme}:// has no option {min(unknown)!r}; it has {', '.join(sorted(known))}"
        )


def _tls(options: dict[str, str], kind: Kind, host: str | None) -> dict[str, Any]:
    """The certificate and its host name are checked unless the URL says otherwise; kombu's own default is not to."""
    tls: dict[str, Any] = {name: value for name, value in options.items() if name.startswith("ssl_")}
    for name in tls.keys() & _TLS_FILES:
        tls[name] = str(Path(tls[name]).expanduser())
        if not Path(tls[name]).is_file():
            raise ConfigurationError(f"--broker: {name} names {tls[name]}, and there is no such file")
    check = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if check not in _CERTIFICATE_CHECKS:
        raise ConfigurationError(f"--broker: ssl_cert_reqs is one of {', '.join(_CERTIFICATE_CHECKS)}")
    tls["ssl_cert_reqs"] = _CERTIFICATE_CHECKS[check]
    checks_name = check != "none" and tls.pop("ssl_check_hostname", "yes").lower() not in _NO
    if kind == "redis":
        return tls | {"ssl_check_hostname": checks_name}
    tls = {name.removeprefix("ssl_"): value for name, value in tls.items() if name != "ssl_check_hostname"}
    if checks_name:  # py-amqp checks a name only if it is given one
        tls["server_hostname"] = host or "localhost"
    return tls


def _sentinel(options: dict[str, str], tls: dict[str, Any] | None) -> dict[str, Any]:
    """The login in the address is the master's. The sentinels have their own, if any."""
    to_sentinels: dict[str, Any] = {
        "username": options.get("sentinel_username"),
        "password": options.get("sentinel_password"),
        "socket_connect_timeout": 2,
        "socket_timeout": 2,
        "retry": None,  # the next sentinel is the retry
    }
    if tls:
        to_sentinels |= {"ssl": True, **tls}
    return {"master_name": options.get("master_name", "mymaster"), "sentinel_kwargs": to_sentinels}


def _for_kombu(addresses: list[SplitResult], options: dict[str, str]) -> str:
    logins = [address.netloc.rpartition("@")[0] for address in addresses]
    shared_login = next(filter(None, logins), "")
    shared_path = next((address.path for address in addresses if address.path), "")
    query = urlencode({name: value for name, value in options.items() if name in _KOMBU_OPTIONS})
    urls = []
    for address, own_login in zip(addresses, logins, strict=True):
        host = address.netloc.rpartition("@")[2]
        login = own_login or shared_login
        authority = f"{login}@{host}" if login else host
        urls.append(f"{address.scheme}://{authority}{address.path or shared_path}" + (f"?{query}" if query else ""))
    return ";".join(urls)
