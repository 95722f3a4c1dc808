"""The package's build backend: setuptools, once Maven has built the jars."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from setuptools import build_meta  # type: ignore[import-untyped, unused-ignore]

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE.parent
JARS = PACKAGE / "sash" / "jars"
ARTIFACTS = {"spark-plugin": "sash-spark_2.13", "spark-3.5": "sash-spark-3.5_2.12"}


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    """With SASH_JARS_BUILT set, it takes the jars that Maven has built already."""
    if not os.environ.get("SASH_JARS_BUILT"):
        _run_maven()
    _copy_jars()
    target = Path(wheel_directory).resolve()
    os.chdir(PACKAGE)
    return str(build_meta.build_wheel(str(target), config_settings, metadata_directory))


def _run_maven() -> None:
    maven = shutil.which("mvn")
    if maven is None:
        raise SystemExit(
            "Building sash-spark from source needs Maven and a JDK 17, and mvn is not on PATH. "
            "Install them, or install a wheel, which has the jars inside."
        )
    options = ["--batch-mode", "--quiet", "-Dmaven.test.skip=true", "-pl", ",".join(ARTIFACTS)]
    subprocess.run([maven, *options, "package"], cwd=ROOT, check=True)


def _copy_jars() -> None:
    version = ElementTree.parse(ROOT / "pom.xml").findtext("{*}properties/{*}revision")
    for stale in (JARS, PACKAGE / "build"):
        shutil.rmtree(stale, ignore_errors=True)
    JARS.mkdir()
    (JARS / "version.txt").write_text(f"{version}\n")
    for module, artifact in ARTIFACTS.items():
        shutil.copy(ROOT / module / "target" / f"{artifact}-{version}.jar", JARS)
