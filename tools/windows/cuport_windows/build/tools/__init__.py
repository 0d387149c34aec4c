"""The compilers, linkers and archivers that a project's build calls, over `cuport windows`."""
