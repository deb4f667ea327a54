context:
  version: "0.2.0"

recipe:
  name: lyco-packages
  version: ${{ version }}

source:
  path: ..

outputs:
  # One build, of which each package takes its files.
  - staging:
      name: lyco-build
    requirements:
      build:
        - cxx-compiler 2.0.*
        - cmake 4.*
        - ninja
        - pkg-config
      host:
        - libtorch 2.10.* cpu_mkl*
        - libcurl
        - onednn 3.13.*
        - tbb-devel
        - libprotobuf
        - onnx
        - libopencv 4.13.* headless*
        - ffmpeg 8.* lgpl*
        - libjpeg-turbo
        - libexif
        - libtiff
        - libdeflate
        - lcms2
        - librealsense 2.56.* *cpu
        - ceres-solver 2.2.* cpulgpl*
        - cli11
        - cpp-httplib 0.43.*
        - fmt
        - indicators
        - inja
        - libsqlite
        - libzip
        - nlohmann_json
        - openssl
        - pugixml
        - simdjson
        - tomlplusplus
        - xxhash
        - yaml-cpp
        - python 3.14.*
        - nanobind
      ignore_run_exports:
        from_package: [libtorch, libcurl, python]
    build:
      script:
        - >-
          env -u CFLAGS -u CXXFLAGS cmake -B build -G Ninja -DLYCO_TESTS=OFF -DCMAKE_PREFIX_PATH="$PREFIX"
          -DCMAKE_INSTALL_PREFIX="$PREFIX" -DPython_EXECUTABLE="$PREFIX/bin/python"
        - cmake --build build -j "$CPU_COUNT"
        - cmake --install build

  - package:
      name: lyco
    inherit: lyco-build
    build:
      files:
        include: [bin/lyco, include/lyco/**, lib/cmake/lyco/**, lib/liblyco.*, lib/lyco/**, share/lyco/**]
        exclude: [lib/lyco/cuda.so]
    requirements:
      run:
        - ffmpeg * lgpl*
        - libopencv * headless*
        - librealsense * *cpu
        - ceres-solver * cpulgpl*
    tests:
      - script:
          - lyco simulate --out run --length 0.5 --step 250 --format video
          - lyco detect run/row.mp4 --out out
          - lyco export fast --out fast.onnx
          - test ! -e "$PREFIX/lib/libtorch.so"
    about:
      summary: Finds, outlines, grades and counts tomatoes in greenhouse images
      license: Apache-2.0 AND CC-BY-NC-SA-4.0 AND CC-BY-4.0
      license_file: LICENSE

  - package:
      name: lyco-train
    inherit:
      from: lyco-build
      run_exports: false
    build:
      files: [bin/lyco-train, lib/lyco/cuda.so]
    requirements:
      run:
        - ${{ pin_subpackage("lyco", exact=True) }}
        - libtorch 2.10.* cpu_mkl*
        - libcurl
    tests:
      - script: [lyco-train train --help]
    about:
      summary: The command `lyco train`
      license: Apache-2.0

  - package:
      name: lyco-python
    inherit:
      from: lyco-build
      run_exports: false
    build:
      files: [lib/python3.*/site-packages/lyco/**]
    requirements:
      run:
        - ${{ pin_subpackage("lyco", exact=True) }}
        - python 3.14.*
        - python_abi 3.14.* *_cp314
        - numpy
    tests:
      - script: ["python -c 'import lyco; lyco.Detector()'"]
    about:
      summary: The Python module of lyco
      license: Apache-2.0
