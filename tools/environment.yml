name: lyco-tools
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1
  - clangxx=22.1
  - compiler-rt=22.1
  - python=3.12
  - pip
  - mypy
  - numpy
  - rattler-build
  - ruff
  - time
