builtin_plugin(fft cpu SOURCES cpu.cpp LIBRARIES PkgConfig::fftw)
builtin_plugin(fft cuda SOURCES cuda.cu LIBRARIES CUDA::cufft)
