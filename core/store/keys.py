"""The operator's key, and the data key and hash key that it wraps."""

import base64
import binascii
import hashlib
import hmac
import secrets
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from ..errors import ConfigError
from .disk import new_file

KEY_BYTES = 32
NONCE_BYTES = 12


@dataclass(frozen=True)
class OperatorKey:
    secret: bytes = field(repr=False)

    @classmethod
    def generate(cls) -> OperatorKey:
        return cls(secrets.token_bytes(KEY_BYTES))

    @classmethod
    def parse(cls, text: str, source: str) -> OperatorKey:
        try:
            secret = base64.b64decode(text.strip().rstrip("=") + "=", altchars=b"-_", validate=True)
        except binascii.Error, ValueError:
            secret = b""
        if len(secret) != KEY_BYTES:
            raise ConfigError(
                f"{source} is not a Nightlight key. A key is 32 random bytes in Base64, "
                "as `openssl rand -base64 32` prints."
            )
        return cls(secret)

    @property
    def text(self) -> str:
        return base64.urlsafe_b64encode(self.secret).decode()

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(b"nightlight key fingerprint" + self.secret).hexdigest()[:16]


@dataclass(frozen=True)
class KeySource:
    """Where the operator's key comes from: NIGHTLIGHT_KEY, or else a file outside the data folder."""

    file: Path
    given: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return "NIGHTLIGHT_KEY" if self.given else str(self.file)

    def read(self) -> OperatorKey | None:
        if self.given:
            return OperatorKey.parse(self.given, str(self))
        try:
            return OperatorKey.parse(self.file.read_text("utf-8-sig", errors="replace"), str(self))
        except FileNotFoundError, NotADirectoryError:
            return None
        except OSError as error:
            raise ConfigError(f"Cannot read the key file {self.file}: {error.strerror}.") from None

    def find(self, fingerprint: str) -> OperatorKey | None:
        """That key, from its usual place or, after a rotation, from beside the key file."""
        for source in (self,) if self.given else (KeySource(self.beside(fingerprint)), self):
            if (key := source.read()) and key.fingerprint == fingerprint:
                return key
        return None

    def beside(self, fingerprint: str) -> Path:
        return self.file.with_name(f"{self.file.name}.{fingerprint}")

    def create(self) -> OperatorKey:
        """Write a new key. If another process was first, its key stands."""
        self._write(self.file, OperatorKey.generate())
        return OperatorKey.parse(self.file.read_text(), str(self))

    @contextmanager
    def changing_to(self, key: OperatorKey) -> Generator[None]:
        """Wraps the commit of a change of key. Wherever that is cut short, `find` has both keys."""
        if self.given:
            yield
            return
        if old := self.read():
            self._write(self.beside(old.fingerprint), old)
        self._write(self.beside(key.fingerprint), key)
        yield
        self.beside(key.fingerprint).replace(self.file)

    def _write(self, path: Path, key: OperatorKey) -> None:
        """Whole, for its owner only, and never over another file."""
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with new_file(path) as draft:
                draft.write_text(key.text + "\n")
        except OSError as error:
            if not isinstance(error, FileExistsError) or not path.is_file():
                raise ConfigError(
                    f"Cannot write the key file {path}: {error.strerror}. "
                    "Set NIGHTLIGHT_KEY, or point NIGHTLIGHT_KEY_FILE at a place that is writable."
                ) from None


class Keyring:
    """Encrypts personal fields and hashes ids. The hash key never changes, so opt-outs survive rotation."""

    def __init__(self, data_key: bytes, hash_key: bytes) -> None:
        self.data_key = data_key
        self.hash_key = hash_key
        self._cipher = AESGCM(data_key)

    @classmethod
    def generate(cls) -> Keyring:
        return cls(secrets.token_bytes(KEY_BYTES), secrets.token_bytes(KEY_BYTES))

    @classmethod
    def unwrap(cls, wrapped: bytes, key: OperatorKey) -> Keyring:
        both = _decrypt(AESGCM(key.secret), wrapped)
        return cls(both[:KEY_BYTES], both[KEY_BYTES:])

    def wrap(self, key: OperatorKey) -> bytes:
        return _encrypt(AESGCM(key.secret), self.data_key + self.hash_key)

    def encrypt(self, plain: bytes) -> bytes:
        return _encrypt(self._cipher, plain)

    def decrypt(self, sealed: bytes) -> bytes:
        return _decrypt(self._cipher, sealed)

    def hash(self, *parts: str) -> bytes:
        return hmac.digest(self.hash_key, "\0".join(parts).encode(errors="replace"), "sha256")[:16]


def _encrypt(cipher: AESGCM, plain: bytes) -> bytes:
    nonce = secrets.token_bytes(NONCE_BYTES)
    return nonce + cipher.encrypt(nonce, plain, None)


def _decrypt(cipher: AESGCM, sealed: bytes) -> bytes:
    return cipher.decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], None)
