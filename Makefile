# Sets up the dependencies under build/, then hands over to CMake.

ENV := $(CURDIR)/build/env
TOOLS := $(CURDIR)/build/tools
export PATH := $(ENV)/bin:$(PATH)

# Shell settings meant for another compiler must not reach this one.
CONFIGURE := env -u CFLAGS -u CXXFLAGS -u LDFLAGS cmake -S . -G Ninja -DCMAKE_PREFIX_PATH="$(ENV)" \
	-DCMAKE_CXX_COMPILER_LAUNCHER=ccache
# Points clang at the environment's standard library.
TRIPLE := $(shell uname -m)-conda-linux-gnu
CLANG_FLAGS := --target=$(TRIPLE) --gcc-toolchain=$(ENV) --sysroot=$(ENV)/$(TRIPLE)/sysroot \
	-isystem$(ENV)/include
SOURCES = $(shell find src fuzz benchmarks -name '*.cpp' -o -name '*.h')
JOBS ?= $(shell nproc)
PREFIX ?= $(HOME)/.local
FUZZ_SECONDS ?= 600
DATA ?= ../shared/data
# The scripts that are not helpers. To run some: make benchmark BENCHMARKS="accuracy sizes"
BENCHMARKS ?= $(basename $(notdir $(shell grep -l 'with bench' benchmarks/*.py)))

.PHONY: all demo test install lint format fuzz benchmark

all: build/build.ninja
	cmake --build build -j $(JOBS) --target lyco lyco-train

demo: all
	@build/bin/lyco simulate --out build/demo/run --length 3 --plot-length 1 --step 150
	@echo
	@build/bin/lyco survey build/demo/run --plots build/demo/run/layout.csv --out build/demo/survey

test: build/build.ninja
	cmake --build build -j $(JOBS)
	LYCO_DATA="$(abspath $(DATA))" ctest --test-dir build -j $(JOBS) --output-on-failure

install: all
	cmake --install build --prefix "$(PREFIX)"

lint: build/build.ninja build/tools/.ready
	"$(TOOLS)/bin/clang-format" --dry-run --Werror $(SOURCES)
	"$(TOOLS)/bin/ruff" format --check benchmarks
	"$(TOOLS)/bin/ruff" check benchmarks
	"$(TOOLS)/bin/mypy" benchmarks
	printf '%s\n' $(filter %.cpp,$(SOURCES)) | xargs -P $(JOBS) -n 1 \
		"$(TOOLS)/bin/clang-tidy" -p build --quiet $(addprefix --extra-arg=,$(CLANG_FLAGS))

format: build/tools/.ready
	"$(TOOLS)/bin/clang-format" -i $(SOURCES)
	"$(TOOLS)/bin/ruff" format benchmarks

fuzz: build/env/.ready build/tools/.ready
	$(CONFIGURE) -B build/fuzz -DLYCO_FUZZ=ON -DCMAKE_CXX_COMPILER="$(TOOLS)/bin/clang++" \
		-DCMAKE_CXX_FLAGS="$(CLANG_FLAGS)"
	cmake --build build/fuzz -j $(JOBS) --target lyco-fuzz
	mkdir -p build/fuzz/corpus
	cd build/fuzz && bin/lyco-fuzz -max_total_time=$(FUZZ_SECONDS) -timeout=20 corpus ../../fuzz/seeds

benchmark: all build/peers/.ready
	cmake --build build -j $(JOBS) --target lyco-stages
	for name in $(BENCHMARKS); do echo "== $$name"; \
		PATH="$(TOOLS)/bin:$$PATH" build/peers/bin/python benchmarks/$$name.py --data "$(DATA)" || exit; done

build/env/.ready: environment.yml
	tools/create-environment $< build/env
	touch $@

build/tools/.ready: tools/environment.yml
	tools/create-environment $< build/tools
	touch $@

build/peers/.ready: benchmarks/requirements.txt | build/tools/.ready
	"$(TOOLS)/bin/python" -m venv build/peers
	build/peers/bin/pip install --quiet --requirement $<
	touch $@

build/build.ninja: build/env/.ready
	$(CONFIGURE) -B build --fresh -DCMAKE_C_COMPILER="$(ENV)/bin/cc" -DCMAKE_CXX_COMPILER="$(ENV)/bin/c++"
