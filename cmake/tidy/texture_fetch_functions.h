// Stands in for a header that CUDA 12 dropped and that older versions of Clang still include.
