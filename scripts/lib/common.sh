# shellcheck shell=bash
# What the shell scripts share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/kmsprite
# shellcheck disable=SC2034
readonly root cache

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
    say "$@"
    exit 1
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        die "there is no sudo here; as root, type: $*"
    fi
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dpkg::Use-Pty=0 -o DPkg::Lock::Timeout=300 \
        "$@" >&2
}

# apt's lists are empty on a fresh machine, and on an old one they name files that are gone.
# One unreachable repository fails the update, so the command decides, and not the update.
refresh_apt_lists() {
    say "refreshing apt's lists of packages"
    apt_get update || true
}

# private_apt TOOL ARCHITECTURES ARGUMENT...: apt-TOOL as on a machine of the first architecture that
# has nothing installed. Its state is in the folder "state".
private_apt() {
    mkdir -p state/{lists,archives}/partial
    : >>state/status
    "apt-$1" -qq -o APT::Architecture="${2%%,*}" -o APT::Architectures="$2" \
        -o Dir::State="$PWD/state" -o Dir::State::status="$PWD/state/status" \
        -o Dir::Cache="$PWD/state" -o Acquire::Languages=none -o APT::Sandbox::User=root "${@:3}"
}

# edited_apt_sources EXPRESSION: writes the host's apt sources, changed by sed, into state/sources.
edited_apt_sources() {
    local list parts file
    eval "$(apt-config shell list Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"
    mkdir -p state/sources
    for file in "$list" "$parts"*.{list,sources}; do
        [[ ! -f $file ]] || sed -E "$1" "$file" >"state/sources/${file//\//_}"
    done
}

# source_apt ARGUMENT...: apt-get with the sources that edited_apt_sources wrote.
source_apt() {
    private_apt get "$(dpkg --print-architecture)" \
        -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$PWD/state/sources" "$@"
}

# cached STORE KEY WORK COMMAND...: prints the folder STORE/KEY of the cache. If that is not there,
# this says WORK, and runs the command in an empty folder, where it must make the folder "result".
# The result appears whole or not at all. Those that were not used for a week are deleted.
cached() (
    store=$cache/$1
    folder=$store/$(sha256sum <<<"$2" | cut -c1-12)
    mkdir -p "$store"
    exec {lock}>"$store/lock"
    flock "$lock"
    if [[ ! -d $folder ]]; then
        say "$3 into $store; this happens once"
        rm -rf "$store/partial"
        mkdir "$store/partial"
        (cd "$store/partial" || exit; "${@:4}") >&2
        mv "$store/partial/result" "$folder"
        rm -rf "$store/partial"
    fi
    touch "$folder"
    find "$store" -mindepth 1 -maxdepth 1 -type d -mtime +7 -exec rm -rf {} +
    echo "$folder"
)

# make, on every core and without echoing its commands.
build() {
    make -C "$root" --silent --no-print-directory -j"$(nproc)" "$@"
}

# Makes every later compilation go through ccache. The tests build the sources about ten times, in
# different folders, so the folder is left out of the cache's key.
use_compiler_cache() {
    export PATH=/usr/lib/ccache:$PATH CCACHE_DIR=$cache/ccache CCACHE_NOHASHDIR=1 CCACHE_MAXSIZE=2G
}
