# `make` builds the Python and JavaScript modifiers into $(OUT), and `make lint` checks their types.
# It needs Python 3.15 and Node.js 26, or later. `tfwasm build` builds the Rust one.

OUT := ../../target/modifiers
WIT := ../../wit/plugin
PYTHON := $(OUT)/python/bin
NODE := protect/node_modules/.bin

.PHONY: all lint
.DELETE_ON_ERROR:

all: $(OUT)/require-tags.wasm $(OUT)/protect.wasm

$(OUT)/require-tags.wasm: require-tags/require_tags.py $(WIT)/modifier.wit $(WIT)/types.wit $(OUT)/python/installed
	VIRTUAL_ENV=$(OUT)/python $(PYTHON)/componentize-py -d $(WIT) -w modifier componentize -p require-tags require_tags -o $@

$(OUT)/protect.wasm: protect/protect.js $(WIT)/modifier.wit $(WIT)/types.wit protect/node_modules/.package-lock.json
	mkdir -p $(OUT)
	$(NODE)/jco componentize $< --wit $(WIT) --world-name modifier --disable all --out $@

lint: $(OUT)/python/installed protect/node_modules/.package-lock.json
	rm -rf $(OUT)/bindings
	$(PYTHON)/componentize-py -d $(WIT) -w modifier bindings $(OUT)/bindings
	MYPYPATH=$(OUT)/bindings $(PYTHON)/mypy --strict --follow-imports=silent --cache-dir=$(OUT)/mypy require-tags
	$(NODE)/jco guest-types $(WIT) --world-name modifier --quiet --out-dir protect/node_modules/@types/wit
	$(NODE)/tsc --noEmit --strict --allowJs --checkJs protect/protect.js protect/node_modules/@types/wit/modifier.d.ts

$(OUT)/python/installed: require-tags/requirements.txt
	python3 -m venv $(OUT)/python
	$(PYTHON)/pip install --quiet --requirement $<
	touch $@

protect/node_modules/.package-lock.json: protect/package-lock.json
	cd protect && npm ci --no-audit --no-fund
