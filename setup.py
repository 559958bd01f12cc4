"""Compiles every .pyx file of the package, and adds the language detector. All else is in pyproject.toml."""

import os
from importlib.metadata import files
from importlib.util import find_spec
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path("batch")
HEADERS = [str(path) for path in ROOT.rglob("*.h")]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "cdivision": True,
    "initializedcheck": False,
    "auto_pickle": False,
}
# Cython spells the bytes of `x in b"\x93"` as plain chars, which x86-64 and macOS would take for negative.
FLAGS = ["-funsigned-char", "-Wno-unused-function"]  # No stage calls all that it includes.
if "CFLAGS" not in os.environ:
    FLAGS += ["-O3", "-g0"]  # Some Pythons build with -O2. Debug tables would triple the wheel and the build's time.

DETECTOR = Extension("htmlmill.rows._pycld2", [])


class BuildWithDetector(build_ext):
    """pycld2 has no wheel for Arm. With its extension inside htmlmill's wheel, no user needs a compiler."""

    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = os.cpu_count()  # An editable install forgets the options of `setup`.

    def build_extension(self, extension: Extension) -> None:
        if extension is not DETECTOR:
            return super().build_extension(extension)
        target = Path(self.get_ext_fullpath(extension.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        self.copy_file(find_spec("pycld2._pycld2").origin, str(target))
        [licence] = (file for file in files("pycld2") if file.name == "LICENSE")
        self.copy_file(str(licence.locate()), str(target.with_name("_pycld2.LICENSE")))
        return None


extensions = [
    Extension(
        ".".join(path.relative_to(ROOT).with_suffix("").parts),
        [str(path)],
        include_dirs=[str(ROOT)],
        depends=HEADERS,
        # Cython's error paths make small functions look too large to inline.
        define_macros=[("CYTHON_INLINE", "inline __attribute__((always_inline))")],
        extra_compile_args=FLAGS,
    )
    for path in sorted(ROOT.rglob("*.pyx"))
]

if __name__ == "__main__":  # On macOS, the processes of `cythonize` import this file again.
    compiled = cythonize(
        extensions,
        build_dir="build/c",
        include_path=[str(ROOT)],
        compiler_directives=DIRECTIVES,
        nthreads=os.cpu_count(),
        quiet=True,
    )
    compiled.sort(
        key=lambda extension: -os.path.getsize(extension.sources[0])
    )  # No core is left alone with a long one at the end.
    setup(ext_modules=[*compiled, DETECTOR], cmdclass={"build_ext": BuildWithDetector})
