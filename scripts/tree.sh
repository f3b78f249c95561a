# shellcheck shell=bash disable=SC2034
# Sets $top, the source tree, and $build: $EPIMESH_BUILD, or the source tree itself if it was
# configured in place, or else build/.
top=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$top/build
[[ ! -e $top/config.status ]] || build=$top
build=$(realpath -m "${EPIMESH_BUILD:-$build}")
