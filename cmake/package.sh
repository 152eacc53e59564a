# shellcheck shell=bash
# `./dev package`: one relocatable folder, and from it a tarball, a .deb and a wheel.

# Copies the libraries that the programs and plugins load, with their licences. Those that every
# system has, and CUDA's and MPI's, are left to the other machine.
bundle_libraries() {
  local library owner
  ldd "$1"/bin/slimelab{,-worker} "$1"/lib/libslimelab.so "$1"/lib/slimelab/*.so "$1"/tests/test-* |
    awk '$3 ~ /^\// { print $3 }' | sort -u |
    grep -vE '/lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|slimelab|wgpu_native|cu[a-z]*|nv[A-Za-z]*)\.so' |
    while read -r library; do
      cp -L "$library" "$1/lib/"
      owner=$(dpkg-query -S "*/${library##*/}" 2>/dev/null | sed -n '1s/:.*//p') || continue
      install -Dm644 "/usr/share/doc/$owner/copyright" "$1/licences/$owner" 2>/dev/null || true
    done
  for owner in libboost-dev libcereal-dev libkainjow-mustache-dev libsqlitecpp-dev libstb-dev \
    nlohmann-json3-dev pybind11-dev; do  # which are compiled in
    install -Dm644 "/usr/share/doc/$owner/copyright" "$1/licences/$owner" 2>/dev/null || true
  done
  [[ ! -e $1/lib/libwgpu_native.so ]] ||
    sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' build/conda/webgpu/conda-meta/wgpu-native-*.json |
    xargs -I{} cp -r {}/info/licenses "$1/licences/wgpu-native"
}

# It lies in /opt, as it brings its own libraries. CMake looks for packages there too.
make_deb() {
  local root=$PWD/dist/deb file
  mkdir -p "$root"/{opt,usr/bin,usr/share/doc,usr/lib/python3/dist-packages}
  cp -a "$1" "$root/opt/slimelab"
  rm -r "$root/opt/slimelab/tests"
  ln -s /opt/slimelab/bin/slimelab "$root/usr/bin"
  ln -s /opt/slimelab/share/doc/slimelab "$root/usr/share/doc"
  for file in man/man1/slimelab.1 bash-completion/completions/slimelab fish/vendor_completions.d/slimelab.fish; do
    install -Dm644 "$1/share/$file" "$root/usr/share/$file"
  done
  install -Dm644 -t "$root/usr/share/zsh/vendor-completions" "$1/share/zsh/site-functions/_slimelab"
  echo /opt/slimelab/python >"$root/usr/lib/python3/dist-packages/slimelab.pth"
  cpack --config cmake/Deb.cmake -B dist -R "$2" -D "CPACK_INSTALLED_DIRECTORIES=$root;/" >/dev/null
  rm -r "$root" dist/_CPack_Packages
}

package() {
  install_missing dpkg-dev file python3-wheel
  if fetch_web_tools; then (web); fi
  configure_with_python numpy -DSLIMELAB_ARCHITECTURES="${1:-every}"
  cmake --build build -j "$jobs"
  local folder=dist/slimelab version
  rm -rf dist/{deb,slimelab,slimelab_*.deb,slimelab-*.whl}
  cmake --install build --prefix "$folder" --strip >/dev/null
  cmake --install build --prefix "$folder" --strip --component tests >/dev/null
  bundle_libraries "$folder"
  ln -s share/doc/slimelab/{README.md,archive,docs,experiments,plugins,sdk} "$folder"
  tar -C dist --owner=0 --group=0 -czf "$folder.tar.gz" slimelab
  version=$("$folder/bin/slimelab" --version)
  make_deb "$folder" "${version#* }"
  /usr/bin/python3 host/python/make_wheel.py "$folder" "${version#* }" dist
  echo "Wrote" dist/*.{gz,deb,whl}
  echo "On a machine with a GPU, the tarball's tests/run-gpu-tests tests it."
}
