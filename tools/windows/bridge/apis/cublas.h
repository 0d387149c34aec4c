#include <cublas.h>

// The first interface and the second refuse to be included together, since a program would mix
// them.
#undef CUBLAS_H_
#include <cublasLt.h>
#include <cublasXt.h>
