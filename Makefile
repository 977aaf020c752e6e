# The commands that README.md names. CMake does the building.
BUILD := build/release
JOBS ?= $(shell nproc)
BUILD_PACKAGES := g++ cmake ninja-build boost libfmt-dev nlohmann-json3-dev libtomlplusplus-dev libsqlite3-dev libzstd-dev libncurses-dev
TEST_PACKAGES := libgtest-dev libgmock-dev librapidcheck-dev sqlite3 locales procps tmux
BROWSER_PACKAGES := sqlite3 $(if $(shell command -v npm),,npm) $(if $(shell command -v chromium),,chromium) $(if $(shell command -v firefox),,firefox-esr)
SANITIZER_PACKAGES := clang libclang-rt-dev
LINT_PACKAGES := clang-format clang-tidy shellcheck mypy python3-flake8
# The builds that only check the code are not optimised, and join their files, which halves a build from nothing.
FOR_CHECKS := -DWARPSCOPE_TESTS=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=ON
FOR_MEMORY_CHECKS := $(FOR_CHECKS) -DCMAKE_CXX_COMPILER=clang++ -DWARPSCOPE_SANITIZE=address,undefined -DWARPSCOPE_FUZZ=ON

# $(call configure,FOLDER,FLAGS)
configure = cmake -S . -B $(1) -G Ninja --log-level=WARNING $(2) $(CMAKE_FLAGS)

.PHONY: all demo test test-browser test-sanitized test-threads coverage fuzz lint bench dist wheel package test-python
.PHONY: with-tests node-packages check-tools build-sanitized build-threads

all:
	@scripts/install-packages $(BUILD_PACKAGES)
	$(call configure,$(BUILD))
	cmake --build $(BUILD) -j $(JOBS) --target warpscope generated_man generated_bash generated_zsh

with-tests:
	@scripts/install-packages $(BUILD_PACKAGES) $(TEST_PACKAGES)
	$(call configure,$(BUILD),-DWARPSCOPE_TESTS=ON)
	cmake --build $(BUILD) -j $(JOBS)

demo: all
	@if $(BUILD)/bin/warpscope doctor | grep -q '^ok *Driver'; then \
	  cmake --build $(BUILD) --target program_transpose && \
	  $(BUILD)/bin/warpscope --set detailed $(BUILD)/programs/transpose; \
	else \
	  $(BUILD)/bin/warpscope -i examples/transpose.wsrep && \
	  echo "There is no GPU here, so this is a report that was recorded from examples/transpose.cu."; \
	fi

test: with-tests
	ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure

node-packages:
	@scripts/install-packages $(BROWSER_PACKAGES)
	npm ci --silent

test-browser: with-tests node-packages
	npm test

# `make test` fails each of the collector's calls in turn. Under a sanitizer, which is slow, every n-th is failed.
STRIDE ?= 7

# The fuzzer needs Clang and the same sanitizers as the tests, so they share one build.
build-sanitized:
	@scripts/install-packages $(BUILD_PACKAGES) $(TEST_PACKAGES) $(SANITIZER_PACKAGES)
	$(call configure,build/sanitized,$(FOR_MEMORY_CHECKS))
	cmake --build build/sanitized -j $(JOBS) --target unit_tests engine_tests fuzz_readers

test-sanitized: build-sanitized
	WARPSCOPE_FAILURE_STRIDE=$(STRIDE) ctest --test-dir build/sanitized -j $(JOBS) --output-on-failure -L 'unit|engine'

build-threads:
	@scripts/install-packages $(BUILD_PACKAGES) $(TEST_PACKAGES)
	$(call configure,build/threads,$(FOR_CHECKS) -DWARPSCOPE_SANITIZE=thread)
	cmake --build build/threads -j $(JOBS) --target engine_tests

test-threads: build-threads
	WARPSCOPE_FAILURE_STRIDE=$(STRIDE) ctest --test-dir build/threads -j $(JOBS) --output-on-failure -L engine

# The launcher's own tests are left out. They add nothing here, and one limits the size of files, which spoils the counts.
coverage:
	@scripts/install-packages $(BUILD_PACKAGES) $(TEST_PACKAGES) gcovr
	$(call configure,build/coverage,$(FOR_CHECKS) '-DCMAKE_CXX_FLAGS=--coverage -fprofile-update=atomic')
	cmake --build build/coverage -j $(JOBS) --target unit_tests engine_tests
	find build/coverage -name '*.gcda' -delete
	WARPSCOPE_FAILURE_STRIDE=$(STRIDE) ctest --test-dir build/coverage -j $(JOBS) --output-on-failure -L 'unit|engine' -E 'Launcher|BadInput|Recorded'
	for part in engine '(inject|nvidia/calls)'; do \
	  gcovr -j $(JOBS) --filter "src/$$part/" --fail-under-line 85 build/coverage/CMakeFiles || exit; \
	done

FUZZ_FLAGS ?= -runs=2000 -seed=1
fuzz: with-tests build-sanitized
	scripts/fuzz $(FUZZ_FLAGS)

lint: node-packages
	@scripts/install-packages $(BUILD_PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES)
	git ls-files '*.cpp' '*.h' '*.cu' '*.cuh' | xargs clang-format --dry-run -Werror
	shellcheck .ci/run $(filter-out %.mjs,$(wildcard scripts/*))
	/usr/bin/python3 -m flake8 --max-line-length 120 bench python src tests
	/usr/bin/mypy --cache-dir build/mypy bench python src/trials/probe src/rerun
	npm run --silent lint
	$(call configure,build/lint,$(FOR_CHECKS))
	run-clang-tidy -p build/lint -j $(JOBS) -quiet '^(?!.*/generated/)'

# For checks that run side by side, since only one process at a time can install packages.
check-tools: node-packages
	@scripts/install-packages $(BUILD_PACKAGES) $(TEST_PACKAGES) $(SANITIZER_PACKAGES) $(LINT_PACKAGES)

bench: with-tests node-packages
	python3 -u bench/run.py $(BUILD) $(PARTS)

dist: all
	rm -rf dist
	cmake --install $(BUILD) --prefix dist --strip

wheel:
	@scripts/install-packages g++ libsqlite3-dev libncurses-dev
	scripts/build-portable

package: wheel
	@scripts/install-packages dpkg-dev file
	build/manylinux/bin/cpack --config build/portable/CPackConfig.cmake -B build/packages

test-python: with-tests wheel
	scripts/test-wheel
