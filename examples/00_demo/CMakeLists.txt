cuport_add_program(00_demo SOURCES main.cpp LIBRARIES cuport::kernels)
add_test(NAME example_00_demo COMMAND 00_demo)

if(CUPORT_WITH_CUDA)
  cuport_add_program(00_demo_port SOURCES launch.cu)
  target_link_libraries(00_demo_port PRIVATE cuport::dropin) # The one line.
  add_test(NAME example_00_demo_port_gpu COMMAND 00_demo_port)
  set_tests_properties(example_00_demo_port_gpu PROPERTIES SKIP_RETURN_CODE 77)
endif()
