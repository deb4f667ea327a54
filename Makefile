# Sets up the dependencies under build/, then hands over to CMake.

ENV := $(CURDIR)/build/env
TOOLS := $(CURDIR)/build/tools
export PATH := $(ENV)/bin:$(PATH)

# Shell settings meant for another compiler must not reach this one.
CONFIGURE := env -u CFLAGS -u CXXFLAGS -u LDFLAGS cmake -S . -G Ninja -DCMAKE_PREFIX_PATH="$(ENV)" \
	-DCMAKE_CXX_COMPILER_LAUNCHER=ccache
COMPILERS := -DCMAKE_C_COMPILER="$(ENV)/bin/cc" -DCMAKE_CXX_COMPILER="$(ENV)/bin/c++"
# Points clang at the environment's standard library.
TRIPLE := $(shell uname -m)-conda-linux-gnu
CLANG_FLAGS := --target=$(TRIPLE) --gcc-toolchain=$(ENV) --sysroot=$(ENV)/$(TRIPLE)/sysroot \
	-isystem$(ENV)/include
PYTHON_SOURCES := benchmarks python
SOURCES = $(shell find src python examples fuzz benchmarks -name '*.cpp' -o -name '*.h')
JOBS ?= $(shell nproc)
PREFIX ?= $(HOME)/.local
FUZZ_SECONDS ?= 600
DATA ?= ../shared/data
export LYCO_DATA := $(abspath $(DATA))
SANITIZERS ?= address,undefined
# The scripts that are not helpers. To run some: make benchmark BENCHMARKS="accuracy sizes"
BENCHMARKS ?= $(basename $(notdir $(shell grep -l 'with bench' benchmarks/*.py)))

# With CUDA=1, LibTorch comes from PyTorch's own wheel, which runs on NVIDIA GPUs too.
FLAVOUR := $(if $(CUDA),cuda,cpu)
TORCH_WHEEL := torch==2.11.0
BLAS_BUILD := s/cpu_mkl/$(if $(filter x86_64,$(shell uname -m)),cpu_mkl,cpu_generic)/

.PHONY: all demo test test-cuda gpu-kit install package lint format sanitize fuzz benchmark

all: build/build.ninja
	cmake --build build -j $(JOBS) --target lyco lyco-train lyco_library _lyco

demo: all
	@build/bin/lyco simulate --out build/demo/run --length 3 --plot-length 1 --step 150
	@echo
	@build/bin/lyco survey build/demo/run --plots build/demo/run/layout.csv --out build/demo/survey
	@printf '\nThe same kind of row, filmed by hand between printed markers\n\n'
	@build/bin/lyco simulate --out build/demo/phone --length 3 --plot-length 1 --format video \
		--markers --faces both --step 45 --size 960x540
	@echo
	@build/bin/lyco survey build/demo/phone/videos --plots build/demo/phone/layout.csv \
		--out build/demo/phone-survey

test: build/build.ninja build/pytest/.ready
	cmake --build build -j $(JOBS)
	ctest --test-dir build -j $(JOBS) --output-on-failure
	LYCO="$(CURDIR)/build/bin/lyco" build/pytest/bin/python -B -m pytest -q -p no:cacheprovider python

test-cuda: build/build.ninja
	cmake --build build -j $(JOBS) --target lyco-train-tests
	build/bin/lyco-train-tests --gtest_filter='Cuda.*'

gpu-kit:
	$(MAKE) CUDA=1 build/build.ninja
	cmake --build build -j $(JOBS) --target lyco-train-tests
	tools/pack-gpu-kit build

install: all
	cmake --install build --prefix "$(PREFIX)"

package: build/tools/.ready
	mkdir -p build/packages
	"$(TOOLS)/bin/rattler-build" build --recipe packaging --channel conda-forge --output-dir build/packages

lint: build/build.ninja build/tools/.ready
	"$(TOOLS)/bin/clang-format" --dry-run --Werror $(SOURCES)
	"$(TOOLS)/bin/ruff" format --check $(PYTHON_SOURCES)
	"$(TOOLS)/bin/ruff" check $(PYTHON_SOURCES)
	"$(TOOLS)/bin/mypy" benchmarks python/lyco
	PATH="$(TOOLS)/bin:$$PATH" run-clang-tidy -p build -j $(JOBS) -quiet \
		$(addprefix -extra-arg=,$(CLANG_FLAGS)) '^(?!.*(/build/env/|\.pb\.cc))'

format: build/tools/.ready
	"$(TOOLS)/bin/clang-format" -i $(SOURCES)
	"$(TOOLS)/bin/ruff" format $(PYTHON_SOURCES)

sanitize: build/env/.ready
	$(CONFIGURE) -B build/sanitize $(COMPILERS) -DLYCO_SANITIZE=$(SANITIZERS) -DLYCO_PYTHON=OFF
	cmake --build build/sanitize -j $(JOBS)
	ctest --test-dir build/sanitize -j $(JOBS) --output-on-failure

fuzz: build/env/.ready build/tools/.ready
	$(CONFIGURE) -B build/fuzz -DLYCO_FUZZ=ON -DLYCO_SANITIZE=address,undefined \
		-DCMAKE_CXX_COMPILER="$(TOOLS)/bin/clang++" \
		-DCMAKE_CXX_FLAGS="$(CLANG_FLAGS)"
	cmake --build build/fuzz -j $(JOBS) --target lyco-fuzz
	mkdir -p build/fuzz/corpus
	cd build/fuzz && bin/lyco-fuzz -max_total_time=$(FUZZ_SECONDS) -timeout=20 corpus ../../fuzz/seeds

benchmark: all build/peers/.ready
	cmake --build build -j $(JOBS) --target lyco-latency lyco-stages
	for name in $(BENCHMARKS); do echo "== $$name"; \
		PATH="$(TOOLS)/bin:$$PATH" build/peers/bin/python benchmarks/$$name.py --data "$(DATA)" || exit; done

build/environment.yml: environment.yml
	mkdir -p build
	sed $(BLAS_BUILD) $< >$@

build/env/.ready: build/environment.yml
	tools/create-environment $< build/env
	"$(ENV)/bin/python" -c 'import site; print("$(CURDIR)/build/python", file=open(site.getsitepackages()[0] + "/lyco.pth", "w"))'
	touch $@

build/pytest/.ready: python/tests/requirements.txt build/env/.ready
	"$(ENV)/bin/python" -m venv --clear --system-site-packages build/pytest
	build/pytest/bin/pip install --quiet --requirement $<
	touch $@

build/tools/.ready: tools/environment.yml
	tools/create-environment $< build/tools
	touch $@

build/peers/.ready: benchmarks/requirements.txt | build/tools/.ready
	"$(TOOLS)/bin/python" -m venv build/peers
	build/peers/bin/pip install --quiet --requirement $<
	touch $@

build/wheel/.ready: build/env/.ready
	"$(ENV)/bin/python" -m venv --clear build/wheel
	build/wheel/bin/pip install --quiet $(TORCH_WHEEL)
	touch $@

# Only one of these two exists, so a change of flavour configures the build again.
build/flavour-cpu build/flavour-cuda:
	mkdir -p build && rm -f build/flavour-*
	touch $@

build/build.ninja: build/env/.ready build/flavour-$(FLAVOUR) $(if $(CUDA),build/wheel/.ready)
	$(CONFIGURE) -B build --fresh $(COMPILERS) \
		$(if $(CUDA),-DLYCO_TORCH_WHEEL="$$(realpath build/wheel/lib/python3.*/site-packages/torch | head -1)")
