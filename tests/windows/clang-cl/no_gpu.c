// no_launches.sed puts a call of this in the place of each launch.
#include <stdio.h>
#include <stdlib.h>

void run_windows_has_no_gpu(void) {
  fputs("run-windows: the program launched a kernel; use `cuport windows nvcc`\n", stderr);
  exit(125);
}
