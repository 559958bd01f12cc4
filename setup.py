"""Compiles every .pyx file of the package. All other metadata is in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

ROOT = Path("batch")
HEADERS = [str(path) for path in ROOT.rglob("*.h")]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "cdivision": True,
    "initializedcheck": False,
    "auto_pickle": False,
}

extensions = [
    Extension(
        ".".join(path.relative_to(ROOT).with_suffix("").parts),
        [str(path)],
        include_dirs=[str(ROOT)],
        depends=HEADERS,
        # Cython's error paths make small functions look too large to inline.
        define_macros=[("CYTHON_INLINE", "inline __attribute__((always_inline))")],
        # Some Pythons build with -O2. Debug tables would triple the size of the wheel and the time of the build.
        extra_compile_args=["-O3", "-g0"] if "CFLAGS" not in os.environ else [],
    )
    for path in sorted(ROOT.rglob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        extensions, build_dir="build/c", include_path=[str(ROOT)], compiler_directives=DIRECTIVES, quiet=True
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
