cuport_add_command(test command.cpp)
