# Run with `lit .`, with gpu-cc, gpu-loader, FileCheck and not on PATH.
import os

import lit.formats

config.name = "libc-gpu"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c"]
config.test_exec_root = os.path.abspath("output")
config.substitutions += [("%cc", "gpu-cc -O2"), ("%run", "gpu-loader -timeout 60")]
config.environment.update(
    (name, value) for name, value in os.environ.items() if name == "HOME" or name.startswith("GPU_")
)
