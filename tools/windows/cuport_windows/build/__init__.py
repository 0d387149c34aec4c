"""`cuport build` and `cuport test`: a project's own build, run for Windows in a private copy.

project.py -> workspace.py, mirror.py -> cmake.py or make.py -> products.py -> output.py
                                            |
                                         kit.py -> tools/ -> `cuport windows cl`, `nvcc`, `link`
"""
