"""The Windows toolchain, and the commands that use it. Nothing is public but the command line.

toolchain/   downloads and derives what the compilers need, and runs nvcc.exe under Wine
cl/          clang in the place of cl.exe
runtime/     the libraries that a program is linked with, and the DLLs that it needs
link/        lld-link in the place of link.exe and lib.exe
bridge/      generates the DLLs that forward CUDA's calls to Linux
running/     `cuport windows run`
build/       the engine of `cuport verify`, `build` and `test`
"""
