target_sources(cuport_kernels PRIVATE
  check.cpp cpu.cpp cpu_portable.cpp gpu_choice.cpp gpu_plan.cpp gpu_resident_plan.cpp
  job.cpp overwritten.cpp run.cpp sparseconvnet.cpp)
cuport_avx2_sources(cpu_avx2.cpp)
if(CUPORT_WITH_CUDA)
  target_sources(cuport_kernels PRIVATE
    gpu.cu gpu_bfloat16.cu gpu_double.cu gpu_float.cu gpu_float16.cu)
endif()
