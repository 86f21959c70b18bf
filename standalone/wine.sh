#!/usr/bin/env bash
# Usage: standalone/wine.sh FOLDER COMMAND...
# Runs a command in which `wine python` is Python for Windows. The first use sets FOLDER up.
set -euo pipefail

WINEPREFIX=$(realpath -m "$1")
shift
export WINEPREFIX WINEDEBUG=-all WINEPATH='C:\python;C:\python\Library\bin'
# No offers to install .NET or a browser, no window for a crash, and Python's own C library.
export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe=;ucrtbase=n,b'
export LC_ALL=C.UTF-8 # wine reads the names of files by the locale
unset PYTHONPATH DISPLAY

if [ ! -e "$WINEPREFIX/ready" ]; then
    rm -rf "$WINEPREFIX/drive_c/python"
    mkdir -p "$WINEPREFIX"
    wine winecfg -v win10 </dev/null
    wineserver -w
    python="$WINEPREFIX/drive_c/python"
    # Later Pythons call functions that wine 8 lacks.
    micromamba create -q -y -p "$python" --platform win-64 --override-channels -c conda-forge \
        python=3.11
    rm -rf "${python:?}/lib" "${python:?}/bin" # they are for Unix, and lib would hide Lib
    cp "$python/ucrtbase.dll" "$WINEPREFIX/drive_c/windows/system32" # wine's has no crealf
    touch "$WINEPREFIX/ready"
fi
"$@" 2>&1 | cat # under wine, Python cannot start with a file as its output
