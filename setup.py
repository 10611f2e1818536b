"""Builds the one extension module. Everything else about the package is in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from Cython.Compiler import Errors
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

# -O2 costs a third of the speed. Without contraction, a seed is the same game on every machine.
# Packing neighbouring fields into vectors stalls on those just stored: 3% of the robot's speed.
# In a module this large gcc stops inlining the rules early: 3% more instructions for the robot.
FLAGS = {
    "msvc": ["/O2", "/fp:precise"],
    "unix": [
        "-O3",
        "-ffp-contract=off",
        "-fno-tree-slp-vectorize",
        "--param=inline-unit-growth=100",
        "-g0",
        "-Wno-address-of-packed-member",
    ],
}
SANITIZERS = ["-fsanitize=address,bounds", "-fno-sanitize-recover=all"]

# Directives in the header of engine.pyx would not reach the .pxd files, where the code is.
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "infer_types": True,
    "auto_pickle": False,
}


class BuildCore(build_ext):
    """Translates the Cython only when it is compiled, not each time an installer asks about the package."""

    def build_extension(self, extension):
        # Forced, because Cython misses some changes to cimported .pxd files.
        [translated] = cythonize(extension, build_dir="build", compiler_directives=DIRECTIVES, force=True)
        extension.sources = translated.sources
        extension.extra_compile_args = FLAGS.get(self.compiler.compiler_type, FLAGS["unix"])
        if os.environ.get("PGSIM_SANITIZE"):
            extension.extra_compile_args = ["-O1", "-g", *SANITIZERS]
            extension.extra_link_args = SANITIZERS
        super().build_extension(extension)


class BuildWithStudies(build_py):
    """Ships studies/ inside the package, so that they run by name from any installation."""

    def run(self):
        super().run()
        if not self.editable_mode:
            shipped = Path(self.build_lib, "pgsim", "data", "studies")
            self.mkpath(str(shipped))
            for study in sorted([*Path("studies").glob("*.toml"), *Path("studies").glob("*.py")]):
                self.copy_file(str(study), str(shipped / study.name))


def refuse_hint(position, message, environment):
    """A missing `noexcept` takes the GIL after every call, and Cython would only hint at it."""
    Errors.error(position, message)


Errors.performance_hint = refuse_hint

setup(
    ext_modules=[Extension("pgsim.core.engine", ["pgsim/core/engine.pyx"], include_dirs=["."])],
    cmdclass={"build_ext": BuildCore, "build_py": BuildWithStudies},
)
