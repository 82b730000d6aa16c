"""``ruleset.yaml``, which says where rules come from, and the lock that holds their digests."""

from __future__ import annotations

from pathlib import Path
from typing import Literal, Self

import yaml
from pydantic import ConfigDict, Field, model_validator

from agentweir.base.errors import AgentweirError
from agentweir.base.yaml_files import Strict, YamlFile

MANIFEST = "ruleset.yaml"
LOCK = "ruleset.lock"
SHIPPED_SOURCE = "agentweir"
"""The name that `rules init` and `rules convert` give the source of the shipped rules."""
_SHIPPED_PIN = "shipped"


class _ManifestPart(Strict):
    # Pydantic would parse this file for them at each start.
    model_config = ConfigDict(use_attribute_docstrings=False)


class Source(_ManifestPart):
    """The shipped rules, an npm package, a git repository or a folder.

    With both npm and git, git is the fallback.
    """

    name: str = Field(pattern=r"^[A-Za-z0-9][\w-]*$")
    npm: str | None = Field(
        None,
        pattern=r"^(@[a-z0-9][\w.-]*/)?[a-z0-9][\w.-]*$",
        description="The name of an npm package.",
    )
    version: str | None = Field(
        None, pattern=r"^\d+\.\d+\.\d+([-+][\w.-]+)?$", description="Its exact version."
    )
    git: str | None = Field(None, description="The URL of a git repository.")
    ref: str | None = Field(
        None,
        pattern=r"^\w[\w./-]*$",
        description="Its tag or commit. "
        "For the fallback of an npm package, the default is v and the version.",
    )
    path: str = Field(
        "rules", description="The folder of the package or git repository that holds the rules."
    )
    folder: str | None = Field(None, description="A folder of this rules repository.")
    shipped: bool = Field(
        False, description="The rules and tuning that ship with agentweir, at the locked version."
    )
    without: list[str] = Field(
        [], description="Shipped files to leave out, such as tuning/exceptions.yaml."
    )

    @model_validator(mode="after")
    def _is_pinned(self) -> Self:
        if self.shipped + bool(self.folder) + bool(self.npm or self.git) != 1:
            raise ValueError("give one of npm, git or folder, or `shipped: true`")
        if self.without and not self.shipped:
            raise ValueError("without is only for the shipped rules")
        if self.shipped and (self.version or self.ref):
            raise ValueError(f"the version of the shipped rules is in {LOCK}, and not here")
        if self.npm and not self.version:
            raise ValueError("pin the npm package with a version")
        if self.git and not self.npm and not self.ref:
            raise ValueError("pin the git repository with a ref")
        return self

    @property
    def pin(self) -> str:
        if self.shipped:
            return _SHIPPED_PIN
        return f"{self.npm}@{self.version}" if self.npm else str(self.ref)


class Manifest(_ManifestPart):
    """A rules repository's ruleset.yaml."""

    format: Literal[1] = 1
    lane: Literal["hunt", "alert", "enforce"] = Field(
        "hunt",
        description="Which maturities run. enforce: stable. alert: stable and test. "
        "hunt: all but deprecated.",
    )
    sources: list[Source] = Field(min_length=1)
    tuning: str = Field(
        "tuning",
        description="A folder of tuning files, applied in the order of their names, "
        "or one such file.",
    )

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if len({source.name for source in self.sources}) < len(self.sources):
            raise ValueError("two sources have the same name")
        if sum(source.shipped for source in self.sources) > 1:
            raise ValueError("two sources are the shipped rules")
        return self


class Locked(_ManifestPart):
    pin: str
    digest: str = Field(pattern=r"^sha256:[0-9a-f]{64}$")

    @property
    def version(self) -> str:
        return short_digest(self.digest) if self.pin == _SHIPPED_PIN else self.pin


class Lock(_ManifestPart):
    format: Literal[1] = 1
    sources: dict[str, Locked] = {}

    def with_shipped(self, digest: str) -> Lock:
        return Lock(
            sources={SHIPPED_SOURCE: Locked(pin=_SHIPPED_PIN, digest=digest)} | self.sources
        )

    def as_file(self) -> bytes:
        heading = "# Written by agentweir: the digest of each pinned source's rule files.\n"
        return (heading + yaml.safe_dump(self.model_dump(), sort_keys=False)).encode()


def short_digest(digest: str) -> str:
    return digest.removeprefix("sha256:")[:12]


def inside(root: Path, path: Path) -> Path:
    """The path, once it is known that neither ``..`` nor a link takes it out of ``root``."""
    try:
        if path.resolve().is_relative_to(root.resolve()):
            return path
    except RuntimeError:
        raise AgentweirError(f"{path} is a loop of links") from None
    raise AgentweirError(f"{path} leads outside the rules repository")


def read_lock(root: Path) -> Lock:
    path = inside(root, root / LOCK)
    return YamlFile.read(path).model(Lock) if path.exists() else Lock()
