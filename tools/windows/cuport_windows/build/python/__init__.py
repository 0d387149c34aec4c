"""Builds and tests a Python project in Windows's Python, under Wine.

system.py        the order of the steps, for each version of Python and of PyTorch
versions.py      chooses those versions
building.py      one build: of a wheel, or of what a script gives to load()
description.py   what the project needs installed
environments.py  virtual environments, made of links to the unpacked wheels
machine.py       starts Windows's Python on what looks like a developer's machine
shims.py         the Linux half of that machine's cl.exe, nvcc.exe and their kin
pytorch_needs.py the files that PyTorch's C++ API needs from the user
wheel.py         finishes the back end's wheel
dlls.py          checks what its binaries import, and finds the DLLs to add
testing.py       installs it, and runs its tests
inside/          runs in Windows's Python
"""
