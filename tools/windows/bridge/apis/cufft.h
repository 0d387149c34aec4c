#include <cufftXt.h>
#include <cufftw.h>
