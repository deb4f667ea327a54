name: lyco
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Building
  - cxx-compiler=2.0
  - cmake=4.4
  - ninja=1.13
  - pkg-config=0.29
  - ccache=4.14
  - gtest=1.18
  # Networks
  - libtorch=2.10=cpu_mkl*
  - onednn=3.13
  - tbb-devel=2023.1
  - libprotobuf=6.33
  - onnx=1.21
  # Images. OpenCV brings FFmpeg, and this picks its LGPL build.
  - libopencv=4.13=headless*
  - ffmpeg=8.1=lgpl*
  - libjpeg-turbo=3.2
  - libexif=0.6
  - libtiff=4.7
  - libdeflate=1.25
  - librealsense=2.56=*cpu
  - lcms2=2.19
  # Poses. This is the build of Ceres without GPL parts; it brings Eigen.
  - ceres-solver=2.2=cpulgpl*
  # The Python module
  - python=3.14
  - nanobind=2.12
  - numpy=2
  # Files and text
  - cli11=2.7
  - cpp-httplib=0.43
  - fmt=12.1
  - indicators=2.3
  - inja=3.5
  - libcurl=8.23
  - libsqlite=3.54
  - libzip=1.12
  - nlohmann_json=3.12
  - openssl=3.6
  - pugixml=1.15
  - simdjson=4.6
  - tomlplusplus=3.3
  - xxhash=0.8
  - yaml-cpp=0.8
