# shellcheck shell=bash
# The commands of ./dev that build with other compilers and libraries, and for another CPU.

test_newest() {
  install_missing "${build_packages[@]}" "${test_packages[@]}"
  need_conda "the newest compilers" newest gcc gxx clang clangxx cmake ninja pkg-config catch2 cereal fftw \
    fmt libboost-devel libhwy libmd libunistring minizip nlohmann_json sqlite sqlitecpp xxhash yaml-cpp zlib
  local prefix=$PWD/build/conda/newest compiler compilers=("$@")
  ln -sf /usr/include/{kainjow,stb} "$prefix/include"  # which conda-forge lacks
  export PATH=$prefix/bin:$PATH
  ((${#compilers[@]} > 0)) || compilers=(gcc clang)
  for compiler in "${compilers[@]}"; do
    export CC=$compiler CXX=${compiler%cc}++
    cmake -B "build-newest/$compiler" -G Ninja --log-level=NOTICE -DCMAKE_PREFIX_PATH="$prefix" \
      -DSLIMELAB_WERROR=ON -DSLIMELAB_CUDA=OFF -DSLIMELAB_PYTHON=OFF -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
    cmake --build "build-newest/$compiler" -j "$jobs"
    run_tests "build-newest/$compiler" quick
  done
}

# Unpacks this Debian's libraries for ARM into a folder.
make_arm_root() {
  local package libraries=(libstdc++6) link
  for package in "${build_packages[@]}"; do
    [[ $package == *mpi* || $package != @(*-dev|catch2) ]] || libraries+=("$package")
  done
  mkdir -p "${1%/*}"
  mmdebstrap --quiet --variant=extract --architectures=arm64 --include="${libraries[*]}" \
    "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" "$1.tar"
  mkdir "$1"
  tar -xf "$1.tar" -C "$1" --exclude=./dev
  rm "$1.tar"
  [[ -e $1/lib ]] || ln -s usr/lib "$1/lib"
  find "$1/usr/lib" "$1/lib/" -lname '/*' | while read -r link; do
    ln -sfn "$1$(readlink "$link")" "$link"
  done
}

test_arm() {
  install_missing "${build_packages[@]}" g++-aarch64-linux-gnu mmdebstrap qemu-user
  local root=$PWD/build-arm/root installed=$PWD/build-arm/installed program plugin
  [[ -d $root ]] || make_arm_root "$root"
  export QEMU_LD_PREFIX=$root
  cmake -B build-arm -G Ninja --log-level=NOTICE --toolchain cmake/arm.cmake -DCMAKE_SYSROOT="$root" \
    -DSLIMELAB_WERROR=ON -DSLIMELAB_CUDA=OFF -DSLIMELAB_PYTHON=OFF -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
  cmake --build build-arm -j "$jobs"
  rm -rf "$installed"
  cmake --install build-arm --prefix "$installed" >/dev/null
  cmake --install build-arm --prefix "$installed" --component tests >/dev/null

  # The programs start each other, so each gets a script in its place.
  mv "$installed/bin" "$installed/arm"
  for program in slimelab slimelab-worker; do
    printf '#!/bin/sh\nexec qemu-aarch64 "%s" "$@"\n' "$installed/arm/$program" |
      install -D /dev/stdin "$installed/bin/$program"
  done
  qemu-aarch64 "$installed/tests/test-scanners" -# '[#answers_test]~[cuda]~[slow],*that is built'
  qemu-aarch64 "$installed/tests/test-layers" -# '[#biomes_test],the climate is*'
  for plugin in "$installed"/lib/slimelab/*-cpu.so; do
    "$installed/bin/slimelab" check "$plugin" --quick --time-limit 300 | grep passes
  done

  configure default
  cmake --build build -j "$jobs" --target slimelab
  local farms=(farm --seed Glacier --game-version 26.3 --best 300 --device cpu --format csv)
  (cd build-arm && "$installed/bin/slimelab" "${farms[@]}" >arm.csv 2>/dev/null)
  build/bin/slimelab "${farms[@]}" 2>/dev/null | cmp - build-arm/arm.csv
  echo "300 farms with biomes are the same as on this CPU."
}
