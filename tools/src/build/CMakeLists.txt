cuport_add_command(build command.cpp)
