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

# make, on every core and without echoing its commands.
build() {
    make -C "$root" --silent --no-print-directory -j"$(nproc)" "$@"
}
