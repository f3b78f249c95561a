# shellcheck shell=bash
# Source this file, and build scripts written for the eSDK build for Epimesh.

# Only bash and zsh can tell where a sourced file is; other shells get the place it was made for.
if [ -n "${BASH_VERSION-}${ZSH_VERSION-}" ]; then
    EPIPHANY_HOME=$(cd "$(dirname "${BASH_SOURCE:-$0}")" >/dev/null && pwd -P)
else
    EPIPHANY_HOME='@esdk@'
fi
EPIPHANY_HDF=$EPIPHANY_HOME/bsps/current/platform.hdf
CROSS_COMPILE=epimesh-host-
PATH=$EPIPHANY_HOME/tools/e-gnu/bin:$EPIPHANY_HOME/tools/host/bin:$PATH
PATH=$(cd "$EPIPHANY_HOME/tools/e-gnu/bin/@esdk_to_bin@" >/dev/null && pwd -P):$PATH
LD_LIBRARY_PATH=$EPIPHANY_HOME/tools/host/lib:$EPIPHANY_HOME/tools/host/lib32${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export EPIPHANY_HOME EPIPHANY_HDF CROSS_COMPILE PATH LD_LIBRARY_PATH
