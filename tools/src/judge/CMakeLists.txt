cuport_add_part(judge blame.cpp build_failures.cpp cures.cpp diagnostics.cpp judge.cpp links.cpp
                mentions.cpp notebook.cpp options.cpp phrases.cpp project.cpp result.cpp rules.cpp
                stand_ins.cpp summary.cpp symbols.cpp)
