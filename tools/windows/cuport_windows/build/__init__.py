"""The engine of `cuport verify`, `build` and `test`: a project's own build, in a private copy.

request.py -> command.py -> building.py -> a System: cmake.py, make.py, python/, compile_list.py
                  |                            |
              output.py                     kit.py -> tools/ -> journal.py -> result.py
"""
