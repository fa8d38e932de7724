#!/usr/bin/env bash
# The one recipe for images: Stowage's own, and those of programs on the SDK. Source it, or run it
# with a function's name and arguments. It needs no container engine and no privilege.
set -euo pipefail
umask 022
export LC_ALL=C

fail() {
  echo "error: $*" >&2
  exit 1
}

# Prints a tar of what a folder holds. With one time on all files, the same files give the same bytes.
pack() {
  (cd "$1" && shopt -s dotglob && tar --create --sort=name --owner=0 --group=0 --numeric-owner \
    --mode=a+rX --mtime="@${SOURCE_DATE_EPOCH:-0}" -- *)
}

digest() { sha256sum <"$1" | cut -d ' ' -f 1; }

# add_licences FOLDER FILE...
# Copies the licences of the packages that own the files, and lists their sources in SOURCES. A file
# that is in no package is listed in UNKNOWN.
add_licences() {
  local folder=$1 packaged package file real owned=()
  shift
  mkdir -p "$folder"
  packaged=$(mktemp)
  dpkg-query --show --showformat '${db-fsys:Files}' 2>/dev/null | cut -c 2- >"$packaged" || true
  for file in "$@"; do
    # BLAS and LAPACK are links that update-alternatives makes, which no package owns.
    real=$(realpath -m "$file")
    if real=$(grep -m 1 -Fx -e "$real" -e "${real#/usr}" "$packaged"); then
      owned+=("$real")
    else
      echo "$file" >>"$folder/UNKNOWN"
    fi
  done
  rm "$packaged"
  ((${#owned[@]})) || return 0
  dpkg --search "${owned[@]}" | grep -v '^diversion' | cut -d : -f 1 | sort -u | while read -r package; do
    cp "/usr/share/doc/$package/copyright" "$folder/$package" || echo "$package" >>"$folder/UNKNOWN"
    dpkg-query --show --showformat '${Package}: Debian source package ${source:Package} ${source:Version}\n' \
      "$package" >>"$folder/SOURCES"
  done
  cp -rL /usr/share/common-licenses "$folder/"
}

# bundle PREFIX PROGRAM LAUNCHER
# Installs the program with every library that it loads, so that it runs on any Linux and from any
# folder. Debian has no static builds of several, and its libstdc++ needs a recent glibc.
bundle() {
  local prefix=$1 program=$2 launcher=$3 loaded libraries
  loaded=$(ldd "$program") || fail "$program must be linked against shared libraries"
  ! grep 'not found' <<<"$loaded" >&2 || fail "$program needs the libraries above"
  mapfile -t libraries < <(grep -oP '^\s*(\S+ => )?\K/.*(?= \(0x)' <<<"$loaded")
  install -D --strip "$program" "$prefix/lib/stowage/stowage"
  install -D "$launcher" "$prefix/bin/${program##*/}"
  cp "${libraries[@]}" "$prefix/lib/stowage/"
  # A process takes its name from the loader.
  mv "$prefix"/lib/stowage/ld-linux-* "$prefix/lib/stowage/stowage-loader"
  add_licences "$prefix/share/doc/stowage/licenses" "${libraries[@]}" \
    /usr/include/{CLI/CLI.hpp,boost/asio.hpp,protozero/version.hpp,tl/expected.hpp}
}

# image_root FOLDER PROGRAM LAUNCHER
# Fills a folder with what an image of the program holds.
image_root() {
  local root=$1 authorities=/etc/ssl/certs/ca-certificates.crt
  [[ -f $authorities && -d /usr/share/zoneinfo ]] || fail "an image needs ca-certificates and tzdata"
  bundle "$root/usr/local" "$2" "$3"
  install -d -m 1777 "$root/tmp"
  install -D -m 644 "$authorities" "$root$authorities"
  mkdir -p "$root/usr/share"
  cp -a /usr/share/zoneinfo "$root/usr/share/"
  add_licences "$root/usr/local/share/doc/stowage/licenses" /usr/share/ca-certificates/mozilla \
    /usr/share/zoneinfo/Etc/UTC
}

# Prints an image's name in full, as a kubelet asks for it.
full_name() {
  local name=$1 word='[a-z0-9]+([._-]+[a-z0-9]+)*'
  [[ ${name##*/} == *:* ]] || name+=:latest
  [[ $name =~ ^($word(:[0-9]+)?/)?$word(/$word)*:[A-Za-z0-9_][A-Za-z0-9_.-]*$ ]] ||
    fail "\"$1\" cannot name an image; write [REGISTRY/]NAME:TAG, with the name in lower case"
  [[ $name == */* && ${name%%/*} =~ [.:]|^localhost$ ]] || name=docker.io/$name
  [[ $name != docker.io/* || $name == */*/* ]] || name=docker.io/library/${name#*/}
  echo "$name"
}

# add_blob LAYOUT TYPE
# Stores stdin, and prints the members of its descriptor.
add_blob() {
  local sum
  cat >"$1/blob"
  sum=$(digest "$1/blob")
  printf '"mediaType":"application/vnd.oci.image.%s","digest":"sha256:%s","size":%s' \
    "$2" "$sum" "$(stat --format %s "$1/blob")"
  mv "$1/blob" "$1/blobs/sha256/$sum"
}

# write_image FILE NAME USER ENTRYPOINT FOLDER...
# Writes an OCI archive with a layer for each folder. Its manifest.json is for `docker load`.
write_image() (
  local file=$1 user=$3 entrypoint=$4 name arch layout root blob config layers='' ids='' paths=''
  name=$(full_name "$2")
  shift 4
  arch=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
  layout=$(mktemp -d)
  # shellcheck disable=SC2064 # The variable is gone by then.
  trap "rm -rf ${layout@Q}" EXIT
  mkdir -p "$layout/blobs/sha256"
  path_of() { grep -oP 'sha256:\K\w+' <<<"$1" | sed 's|.*|"blobs/sha256/&"|'; }

  for root in "$@"; do
    pack "$root" >"$layout/layer"
    ids+=,\"sha256:$(digest "$layout/layer")\"
    blob=$(gzip --fast --no-name <"$layout/layer" | add_blob "$layout" layer.v1.tar+gzip)
    layers+=",{$blob}" paths+=,$(path_of "$blob")
    rm "$layout/layer"
  done
  config=$(
    add_blob "$layout" config.v1+json <<EOT
{"created": "$(date --utc --date "@${SOURCE_DATE_EPOCH:-0}" +%FT%TZ)", "architecture": "$arch", "os": "linux",
 "config": {"User": "$user", "Entrypoint": ["$entrypoint"], "Env": ["PATH=/usr/local/bin:/usr/bin:/bin"]},
 "rootfs": {"type": "layers", "diff_ids": [${ids#,}]}}
EOT
  )
  blob=$(
    add_blob "$layout" manifest.v1+json <<EOT
{"schemaVersion": 2, "mediaType": "application/vnd.oci.image.manifest.v1+json",
 "config": {$config}, "layers": [${layers#,}]}
EOT
  )
  cat >"$layout/index.json" <<EOT
{"schemaVersion": 2, "manifests": [{$blob,
 "annotations": {"io.containerd.image.name": "$name", "org.opencontainers.image.ref.name": "$name"}}]}
EOT
  echo '{"imageLayoutVersion": "1.0.0"}' >"$layout/oci-layout"
  echo "[{\"Config\": $(path_of "$config"), \"RepoTags\": [\"$name\"], \"Layers\": [${paths#,}]}]" \
    >"$layout/manifest.json"
  pack "$layout" >"$file"
)

if [[ ${BASH_SOURCE[0]} == "$0" ]]; then "$@"; fi
