# The downloads for x86-64, both built on Linux. The Makefile includes this.

# conda-forge's Python runs on older Linux systems than the one that builds, which its own would not.
CONDA_PYTHON := $(BUILD)/conda/bin/python
IN_WINE := standalone/wine.sh $(BUILD)/wine
MINGW := x86_64-w64-mingw32-gcc

# The libraries that processor.c chooses from, each with its bitcode and LLVM's processor.
CODES := baseline avx2 avx2-pext avx512
FOR_baseline := plain x86-64
FOR_avx2 := plain x86-64-v3
FOR_avx2-pext := pext x86-64-v3
FOR_avx512 := pext x86-64-v4
BITCODES := $(BUILD)/plain.bc $(BUILD)/pext.bc

LINUX := taipan-$(VERSION)-linux-x86-64
WINDOWS := taipan-$(VERSION)-windows-x86-64
LINK_LINUX := gcc -shared -s -fPIC -Wl,-z,defs,-z,noexecstack
LINK_WINDOWS := $(MINGW) -shared -s -Wl,--export-all-symbols

# $(call emit,CODE,TRIPLE,OBJECT FILE)
emit = $(CONDA_PYTHON) -m standalone.emit $(BUILD)/$(word 1,$(FOR_$(1))).bc $(3) \
	$(2) $(word 2,$(FOR_$(1)))

# $(call gather,PYTHON,STAGE,NAME) leaves the download's folder in STAGE/frozen/NAME.
define gather
	$(CONDA_PYTHON) -m standalone.network $(2)/taipan.nnue "$(EVALFILE)"
	rm -rf $(2)/work $(2)/frozen
	$(call freeze,$(1),$(2),folder) </dev/null
	mv $(2)/frozen/taipan $(2)/frozen/$(3)
	cp standalone/README.txt standalone/CREDITS.txt $(2)/frozen/$(3)
	cp LICENSE $(2)/frozen/$(3)/LICENSE.txt
	mkdir -p $(DIST)
endef

dist: dist-windows dist-linux
	cd $(DIST) && sha256sum $(WINDOWS).zip $(LINUX).tar.gz >SHA256SUMS

dist-linux: $(foreach name,processor $(CODES),$(BUILD)/linux/libraries/$(name).so)
	$(call gather,$(CONDA_PYTHON),$(BUILD)/linux,$(LINUX))
	tar -czf $(DIST)/$(LINUX).tar.gz --owner 0 --group 0 -C $(BUILD)/linux/frozen $(LINUX)

dist-windows: $(BUILD)/wine/installed \
		$(foreach name,processor $(CODES),$(BUILD)/windows/libraries/$(name).dll)
	$(call gather,$(IN_WINE) wine python,$(BUILD)/windows,$(WINDOWS))
	$(CONDA_PYTHON) -m zipfile -c $(DIST)/$(WINDOWS).zip $(BUILD)/windows/frozen/$(WINDOWS)

$(BUILD)/plain.bc: FEATURES :=
$(BUILD)/pext.bc: FEATURES := +bmi2
$(BITCODES): $(SOURCES) standalone/downloads.mk $(BUILD)/conda/installed
	NUMBA_CPU_NAME=generic NUMBA_CPU_FEATURES=$(FEATURES) $(CONDA_PYTHON) -m standalone.translate $@

$(BUILD)/linux/libraries/%.so: $(BITCODES)
	mkdir -p $(@D)
	$(call emit,$*,x86_64-unknown-linux-gnu,$(BUILD)/linux/$*.o)
	$(LINK_LINUX) -o $@ $(BUILD)/linux/$*.o

$(BUILD)/windows/libraries/%.dll: $(BITCODES) | $(BUILD)/wine/installed
	mkdir -p $(@D)
	$(call emit,$*,x86_64-pc-windows-gnu,$(BUILD)/windows/$*.o)
	$(LINK_WINDOWS) -o $@ $(BUILD)/windows/$*.o

$(BUILD)/linux/libraries/processor.so: standalone/processor.c
	$(call need,gcc,gcc 12 or later)
	mkdir -p $(@D)
	$(LINK_LINUX) -o $@ $<

$(BUILD)/windows/libraries/processor.dll: standalone/processor.c | $(BUILD)/wine/installed
	mkdir -p $(@D)
	$(LINK_WINDOWS) -o $@ $<

$(BUILD)/conda/installed: $(BUILD)/constraints.txt
	$(call need,micromamba,it from conda-forge; it fetches the Python that goes into the downloads)
	rm -rf $(@D)
	micromamba create -q -y -p "$(abspath $(@D))" --override-channels -c conda-forge python=3.11 pip
	$(CONDA_PYTHON) $(PIP) $(PACKAGES) $(COMPILER_PACKAGES)
	touch $@

# Linux's pip does the installing, so it must be told what PyInstaller needs on Windows.
$(BUILD)/wine/installed: $(BUILD)/conda/installed
	$(call need,wine,Debian's packages wine and wine64)
	$(call need,$(MINGW),Debian's package gcc-mingw-w64-x86-64-win32)
	$(IN_WINE) $(CONDA_PYTHON) $(PIP) --upgrade --platform win_amd64 --only-binary :all: \
		--target $(BUILD)/wine/drive_c/python/Lib/site-packages $(PACKAGES) pefile pywin32-ctypes
	touch $@
