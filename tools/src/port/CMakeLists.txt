cuport_read_as_literals(${CMAKE_CURRENT_SOURCE_DIR}/adopt.py literals)
configure_file(embedded.cpp.in embedded.cpp @ONLY)

cuport_add_command(port account.cpp adoption.cpp changes.cpp cmake_lists.cpp command.cpp copy.cpp
                   leftovers.cpp pull_request.cpp python_scripts.cpp source_edits.cpp text_files.cpp
                   workflow.cpp ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
