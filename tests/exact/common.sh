# shellcheck shell=bash
# What the exact map's tests share. Source it in place of tap.sh.
# shellcheck source=../tap.sh
. "$(dirname "$0")/../tap.sh"

sanitizers=() # a core has no room for them
need_chip "the exact map" || finish
