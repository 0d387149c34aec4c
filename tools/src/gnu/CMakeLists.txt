cuport_add_part(gnu database.cpp gcc_line.cpp nvcc_line.cpp words.cpp)
