builtin_plugin(fft cpu SOURCES cpu.cpp LIBRARIES PkgConfig::fftw)
builtin_plugin(fft cuda SOURCES cuda.cu LIBRARIES CUDA::cufft)

# The same plugin with other floating-point flags, for experiments/fft-numerics.yaml.
function(fft_variant name)
  set(SLIMELAB_CUDA_MATH ${ARGN})
  slimelab_add_plugin(fft-${name} DEVICE cuda SOURCES cuda.cu LIBRARIES CUDA::cufft)
  target_include_directories(fft-${name}-cuda PRIVATE ..)
  set_target_properties(fft-${name}-cuda PROPERTIES
    EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/variants)
  add_dependencies(fft-variants fft-${name}-cuda)
endfunction()

if(SLIMELAB_HAS_CUDA)
  add_custom_target(fft-variants)
  fft_variant(fma-ftz --fmad=true --ftz=true)
  fft_variant(plain --fmad=false --ftz=false)
  fft_variant(ftz --fmad=false --ftz=true)
endif()
