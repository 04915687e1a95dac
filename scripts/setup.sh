# shellcheck shell=bash
# Sourced by serve, build and test. Each need_* function installs a tool only if it is missing,
# into a cache outside the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

cache=${XDG_CACHE_HOME:-$HOME/.cache}/planscope
wasm_target=wasm32-unknown-unknown
export PATH=$cache/toolchain/bin:$cache/tools/bin:$cache/binaryen/node_modules/.bin:$PWD/node_modules/.bin:$PATH

say() { printf '\n== %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }
fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

conda_install() {
  local verb=create
  [ -d "$cache/toolchain/conda-meta" ] && verb=install
  micromamba "$verb" --yes --quiet --prefix "$cache/toolchain" --override-channels --channel conda-forge "$@"
  hash -r
}

have_wasm_target() {
  have rustc && [ -d "$(rustc --print target-libdir --target $wasm_target)" ]
}

# Where rustup cannot reach its server it hangs, so it comes last and gets a time limit.
# Perl's alarm stands in for `timeout`, which macOS lacks.
need_rust() {
  if ! have_wasm_target; then
    say "Installing Rust's WebAssembly target"
    if have micromamba; then
      conda_install rust=1.96.0 rust-std-$wasm_target=1.96.0
    elif have rustup; then
      perl -e 'alarm 300; exec @ARGV' rustup target add $wasm_target ||
        fail "rustup could not add $wasm_target. With micromamba on PATH, conda-forge's is used instead."
    else
      fail "Planscope needs Rust 1.95 or later, from rustup or micromamba."
    fi
  fi
  # conda-forge's Rust links against an old C library by default, unlike the C that crates compile.
  if [ -x "$cache/toolchain/bin/rustc" ] && have cc; then
    local linker
    linker=CARGO_TARGET_$(rustc --print host-tuple | tr 'a-z-' 'A-Z_')_LINKER
    export "$linker=${!linker:-cc}"
  fi
}

need_trunk() {
  have trunk && return
  say "Installing Trunk"
  if have micromamba; then
    conda_install trunk=0.21.14
  else
    cargo install --locked --root "$cache/tools" trunk@0.21.14
  fi
}

need_wasm_opt() {
  have wasm-opt && return
  say "Installing Binaryen"
  if have micromamba; then
    conda_install binaryen=121
  else
    npm install --prefix "$cache/binaryen" binaryen@121.0.0
  fi
}

need_mdbook() {
  have mdbook && return
  say "Installing mdBook"
  if have micromamba; then
    conda_install mdbook=0.5.2
  else
    cargo install --locked --root "$cache/tools" mdbook@0.5.2
  fi
}

# The tool must be the very version of the library that the WebAssembly is linked with.
need_wasm_bindgen() {
  local version
  version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] && return
  say "Installing wasm-bindgen $version"
  cargo install --locked --root "$cache/tools" --bin wasm-bindgen "wasm-bindgen-cli@$version"
  hash -r
}

need_npm_packages() {
  have npm || fail "Planscope needs Node.js 20 or later, with npm."
  [ node_modules/.package-lock.json -nt package-lock.json ] && return
  say "Installing npm packages"
  npm ci --ignore-scripts
}

need_site_tools() {
  need_npm_packages
  need_rust
  need_trunk
  need_wasm_opt
  need_wasm_bindgen
  # Trunk runs offline, so that it never downloads tools of its own; Cargo under it then cannot either.
  cargo fetch --locked
}

# Without a Chromium on PATH or in $CHROMIUM, the tests use Playwright's own.
need_chromium() {
  if [ -n "${CHROMIUM:-}" ] || have chromium; then return; fi
  say "Installing Chromium"
  if [ "$(id -u)" = 0 ] && [ -f /etc/debian_version ] && apt-get update -qq; then
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium && return
  fi
  playwright install --only-shell chromium
}

need_linters() {
  if ! cmp -s scripts/linters.txt "$cache/linters/installed.txt"; then
    say "Installing ruff, mypy and ShellCheck"
    python3 -m venv "$cache/linters"
    "$cache/linters/bin/pip" install --quiet --requirement scripts/linters.txt
    cp scripts/linters.txt "$cache/linters/installed.txt"
  fi
  export PATH=$cache/linters/bin:$PATH
}
