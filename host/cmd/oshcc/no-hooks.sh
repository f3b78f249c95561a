# shellcheck shell=bash disable=SC2154 # chip.sh acts on it
#: --no-hooks          with --chip: faster code, whose loads and stores are not checked or counted

[[ -z ${chosen["no-hooks"]} ]] || die "--no-hooks takes no value"
