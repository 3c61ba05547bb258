#!/usr/bin/env bash
# archive.sh VERSION OS/ARCH...: writes an archive for each target, packages for Linux, and their checksums, to dist/.
set -euo pipefail
version=$1
shift

rm -rf dist
mkdir -p dist/common/{completions,emacs}
cp README.md CHANGELOG.md LICENSE NOTICES.md dist/common/
cp -R docs dist/common/
rm dist/common/docs/*.go
cp emacs/*.el dist/common/emacs/
.ci/notices.sh linked >>dist/common/NOTICES.md
go build -ldflags "-X main.version=$version" -o dist/native ./cmd/graft
dist/native manual >dist/common/graft.1
dist/native completion bash >dist/common/completions/graft.bash
dist/native completion zsh >dist/common/completions/_graft
dist/native completion fish >dist/common/completions/graft.fish
dist/native completion powershell >dist/common/completions/graft.ps1

for target in "$@"; do
  name=graft-$version-${target/\//-}
  cp -R dist/common "dist/$name"
  CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} \
    go build -trimpath -ldflags "-s -w -X main.version=$version" -o "dist/$name/" ./cmd/graft
  case $target in
  windows/*) (cd dist && zip -qr "$name.zip" "$name") ;;
  *) tar -C dist -czf "dist/$name.tar.gz" "$name" ;;
  esac
  if [[ $target == linux/* ]]; then
    .ci/packages.sh "$version" "${target#*/}" "dist/$name"
  fi
  rm -r "dist/$name"
done

rm -r dist/common dist/native
cd dist
shasum -a 256 graft[-_]* >SHA256SUMS
cat SHA256SUMS
