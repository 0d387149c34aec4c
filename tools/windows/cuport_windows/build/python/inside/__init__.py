"""The package `cuport_inside` of Windows's Python. It imports nothing else of cuport's.

start.py       every process of the environment imports it, through a .pth file
job.py         what Linux asks for, and what it is told
main.py        does the job: back_end.py, script.py or tests.py
pytorch.py     tells PyTorch of CUDA
compiling.py   has setuptools, Ninja and CMake compile in parallel, and go on after an error
installed.py   keeps the source folder from hiding the installed wheel
"""
