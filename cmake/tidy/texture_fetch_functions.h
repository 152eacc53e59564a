// Stands in for a header that CUDA 12 dropped and that older versions of Clang still include.

// They lack this function too.
__attribute__((device)) unsigned __ldcg(const unsigned* address);
