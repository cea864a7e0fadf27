"""Where the registry is, and how to log in."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from stream_app.errors import UserError

TIMEOUT_SECONDS = 5


@dataclass(frozen=True)
class RegistrySettings:
    url: str
    ca_file: Path | None = None
    cert_file: Path | None = None
    key_file: Path | None = None
    key_password: str | None = field(default=None, repr=False)
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    token_file: Path | None = None

    def __post_init__(self) -> None:
        for url in self.url.split(","):
            if "@" in url:
                raise UserError("--schema-registry takes no login; give --schema-registry-username")
            if (scheme := _scheme(url.strip())) not in ("http", "https"):
                raise UserError("--schema-registry must be a URL such as https://registry:8081")
            if scheme == "http" and (self.ca_file or self.cert_file):
                raise UserError("the registry's certificate files need a URL that begins with https://")
        if self.key_file and not self.cert_file:
            raise UserError("--schema-registry-key-file needs --schema-registry-cert-file")
        if bool(self.username) != bool(self.password):
            raise UserError(
                "a login needs --schema-registry-username, and a password in "
                "--schema-registry-password-file or MUSE_STREAM_SCHEMA_REGISTRY_PASSWORD"
            )
        if self.username and self.token_file:
            raise UserError("give --schema-registry-username or --schema-registry-token-file, not both")
        for file in filter(None, (self.ca_file, self.cert_file, self.key_file, self.token_file)):
            file.open("rb").close()  # The errors of ssl do not name the file.

    def for_client(self) -> dict[str, Any]:
        """The settings of confluent-kafka's client. Its callers do the retrying."""
        given = {
            "ssl.ca.location": self.ca_file,
            "ssl.certificate.location": self.cert_file,
            "ssl.key.location": self.key_file,
            # Without a password, OpenSSL would ask for one on the terminal.
            "ssl.key.password": self.cert_file and (self.key_password or "none"),
            "basic.auth.user.info": self.username and f"{self.username}:{self.password}",
        }
        settings: dict[str, Any] = {name: str(value) for name, value in given.items() if value}
        if self.token_file:
            settings |= {
                "bearer.auth.credentials.source": "CUSTOM",
                "bearer.auth.custom.provider.function": _read_token,
                "bearer.auth.custom.provider.config": {"file": self.token_file},
            }
        return settings | {"url": self.url, "timeout": TIMEOUT_SECONDS, "max.retries": 0}


def _scheme(url: str) -> str | None:
    try:
        parts = urlsplit(url)
        return parts.scheme if parts.hostname and parts.port != 0 else None
    except ValueError:
        return None


def _read_token(config: dict[str, Path]) -> dict[str, str]:
    """It is read for each request, so that it can be renewed."""
    token = "".join(config["file"].read_text(encoding="utf-8-sig").split())
    return {"bearer.auth.token": token, "bearer.auth.logical.cluster": ""}
