cuport_add_part(projects build_files.cpp choice.cpp command.cpp conclusion.cpp engine.cpp
                file_names.cpp loose.cpp paths.cpp request.cpp root.cpp single.cpp)
