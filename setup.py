"""Builds the regex engine's C module, and ships two top-level folders as package data."""

from pathlib import Path

from setuptools import Extension, find_packages, setup

NATIVE = Path("pipeline/agentweir/patterns/native")
SHIPPED = {f"agentweir.shipped.{folder}": folder for folder in ("rules", "schemas")}

setup(
    packages=[*find_packages("pipeline"), *SHIPPED],
    package_dir={"": "pipeline", **SHIPPED},
    # The C sources ship because the compile cache's key is a digest of them.
    package_data={"": ["py.typed", "*.pyi", "native/*", "template/*", "templates/*", "static/*"]}
    | {name: ["**/*"] for name in SHIPPED},
    include_package_data=False,
    ext_modules=[
        Extension(
            "agentweir.patterns._native",
            sources=[str(NATIVE / "module.c")],
            depends=sorted(map(str, NATIVE.glob("*.h"))),
            extra_compile_args=["-O3"],
            py_limited_api=True,
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
