# Shortcuts for the presets in CMakePresets.json. Each target first installs the dependencies that it lacks.
#
#   make             builds build/sward and build/sward-bench
#   make demo        also opens the viewer, or writes build/demo.png if there is no display
#   make web         builds the three.js package in dist/, from the committed web/sward.wasm
#   make playground  serves the editor for looks; `make playground-site` writes it to build/playground
#   make wasm        recompiles web/sward.wasm; run it after changing the core, the shaders or the looks
#   make gallery     renders docs/pictures and writes docs/parameters.md
#   make package     writes an archive of the programs, libraries and headers to build/
#   make test        runs the linters, and the tests under ASan and UBSan; ONLY=REGEX selects them by name
#   make test-all    also runs the extended tests, which would take `make test` beyond 20 minutes on two cores
#   make lint        runs only the linters
#   make format      applies clang-format, Prettier and ESLint's fixes
#   make setup       installs the dependencies of every target

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
ONLY ?= .
# The slowest programs, and the repetitions on another backend, three.js release or way of installing.
EXTENDED_TESTS = gpu_(budget|culling|lifecycle|random_scenes|render_paths|thinning)_gl gpu_(random_scenes|reference_match) \
  renderer_render(_gl)? bench_program cli_edit_flags io_(model_ground|shared_data) install_(archive|fetch|mingw) \
  web_fallback_.* web_webgl_18[67]
INSTALL_DEPENDENCIES = tools/install_dependencies.sh
MAKEFLAGS += --no-print-directory

.PHONY: all demo gallery package wasm web playground playground-site test test-all lint format setup clean

all:
	@$(INSTALL_DEPENDENCIES) native
	@test -f build/build.ninja || cmake --preset release
	@cmake --build --preset release --parallel $(JOBS)

demo: all
	@if [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ] || [ "$$(uname)" = Darwin ]; then build/sward view && exit; fi; \
	  build/sward render -o build/demo.png && echo "wrote build/demo.png"

gallery: all
	@$(INSTALL_DEPENDENCIES) gallery
	@tools/render_gallery.sh

package: all
	@cpack --config build/CPackConfig.cmake -B build

wasm:
	@$(INSTALL_DEPENDENCIES) wasm
	@cmake --preset wasm --log-level=WARNING
	@cmake --build --preset wasm --parallel $(JOBS)

web:
	@$(INSTALL_DEPENDENCIES) web
	@node tools/web/build.js

playground: web
	@node_modules/.bin/vite web/playground

playground-site: web
	@node_modules/.bin/vite build web/playground

# The tests use the committed wasm, and one of them fails if it is stale.
test-all: EXTENDED_TESTS =
test test-all: web
	@$(INSTALL_DEPENDENCIES) test
	@cmake --preset test --log-level=WARNING
	@cmake --build --preset test --parallel $(JOBS)
	@tools/with_test_driver.sh ctest --preset test --parallel $(JOBS) --tests-regex '$(ONLY)' \
	  --exclude-regex "^($$(echo '$(EXTENDED_TESTS)' | tr ' ' '|'))$$"

# clang-tidy needs the core's generated files, and tsc and ESLint need the package's.
lint: web
	@$(INSTALL_DEPENDENCIES) lint
	@cmake --preset test --log-level=WARNING
	@cmake --build --preset test --parallel $(JOBS) --target sward_core
	@ctest --preset lint --parallel $(JOBS)

format: web
	@$(INSTALL_DEPENDENCIES) format
	@tools/lint.sh fix

setup:
	@$(INSTALL_DEPENDENCIES) test wasm gallery

clean:
	rm -rf build build-test build-fuzz build-wasm dist web/src/generated
