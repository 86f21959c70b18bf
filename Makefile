# Builds the engine as a program that needs no Python. docs/downloads.md is the guide.
#
#   make EXE=NAME [EVALFILE=FILE]   one file, for this machine
#   make dist                       the downloads for Windows and Linux, in dist/
#   make dist-linux, dist-windows   one of them

EXE := taipan
EVALFILE :=
PYTHON := python3
BUILD := build
DIST := dist

VERSION := $(shell cut -d '"' -f 2 engine/version.py)
SOURCES := $(shell find core eval engine -name "*.py") $(addprefix standalone/,digest.py translate.py emit.py)
PACKAGES := chardet chess psutil llvmlite pyinstaller
COMPILER_PACKAGES := numba filelock platformdirs
PIP := -m pip install -q -c $(BUILD)/constraints.txt
need = @command -v $(1) >/dev/null || { echo "$(1) is missing: install $(2)" >&2; exit 1; }

unexport NUMBA_CPU_NAME NUMBA_CPU_FEATURES NUMBA_BOUNDSCHECK PYTHONPATH
.PHONY: program dist dist-linux dist-windows clean
.DELETE_ON_ERROR:

ifneq ($(shell test -z "$(EVALFILE)" || test -f "$(EVALFILE)" || echo missing),)
$(error EVALFILE: $(EVALFILE): no such file)
endif
ifneq ($(shell test -d "$(EXE)" && echo folder),)
$(error EXE: $(EXE) is a folder)
endif

# $(call freeze,PYTHON,STAGE,folder or file) leaves the program in STAGE/frozen.
freeze = $(1) -m PyInstaller -y --log-level WARN --workpath $(2)/work --distpath $(2)/frozen \
	standalone/taipan.spec -- $(2) $(3)

# One program for this machine

VENV_PYTHON := $(BUILD)/venv/bin/python

program: $(BUILD)/native/libraries/native.so
	$(VENV_PYTHON) -m standalone.network $(BUILD)/native/taipan.nnue "$(EVALFILE)"
	rm -rf $(BUILD)/native/work
	$(call freeze,$(VENV_PYTHON),$(BUILD)/native,file)
	mv $(BUILD)/native/frozen/taipan "$(EXE)"

$(BUILD)/native/libraries/native.so: $(SOURCES) $(BUILD)/venv/installed
	mkdir -p $(@D)
	$(VENV_PYTHON) -m standalone.translate $(BUILD)/native.bc
	$(VENV_PYTHON) -m standalone.emit $(BUILD)/native.bc $(BUILD)/native.o
	$(CC) -shared -o $@ $(BUILD)/native.o

$(BUILD)/venv/installed: $(BUILD)/constraints.txt
	$(call need,$(CC),a C compiler for its linker)
	$(PYTHON) -m venv $(@D)
	$(VENV_PYTHON) $(PIP) $(PACKAGES) $(COMPILER_PACKAGES)
	touch $@

# Only some of the full install's packages are needed, in the versions that it admits.
$(BUILD)/constraints.txt: pyproject.toml Makefile
	$(call need,$(PYTHON),Python 3.11 or later)
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("PYTHON must be 3.11 or later")'
	mkdir -p $(@D)
	$(PYTHON) -c 'import sys, tomllib; \
		print(*tomllib.load(sys.stdin.buffer)["project"]["dependencies"], sep="\n")' <$< >$@

clean:
	rm -rf $(BUILD)

include standalone/downloads.mk
