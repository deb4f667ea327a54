  # With `make CUDA=1`, these follow the packages of environment.yml, in place of its LibTorch.
  - libtorch=2.10=cuda*
  - cuda-version=13
  - cuda-nvcc
  - cuda-libraries-dev
  - cuda-nvtx-dev
