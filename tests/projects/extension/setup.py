import subprocess

from setuptools import setup
from torch_npu.utils.cpp_extension import NpuExtension

compile_kernels = "bisheng --npu-arch=dav-2201 --cce-auto-sync=off -DOWN_LAUNCHERS -O2 -fPIC -c kernels.asc"
subprocess.run(compile_kernels.split(), check=True)
options = {"extra_objects": ["kernels.o"], "extra_compile_args": ["-std=c++20", "-O0", "-g0"]}
setup(name="demo", ext_modules=[NpuExtension("libdemo", ["binding.cpp"], **options)], py_modules=[])
