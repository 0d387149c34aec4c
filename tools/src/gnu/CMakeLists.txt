# What reads command lines that were written for Linux's compilers.
cuport_add_part(gnu database.cpp database_file.cpp gcc_line.cpp nvcc_line.cpp shell.cpp)
# The stand-ins for those compilers, which a Makefile's recipes run.
cuport_add_command(gnu binaries.cpp command.cpp gcc.cpp kit.cpp link_inputs.cpp linking.cpp
                   make_rule.cpp nvcc.cpp)
