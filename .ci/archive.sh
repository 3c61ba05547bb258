#!/usr/bin/env bash
# archive.sh VERSION OS/ARCH...: writes an archive for each target, and their checksums, to dist/.
set -euo pipefail
version=$1
shift

rm -rf dist
mkdir -p dist/common/completions
cp README.md CHANGELOG.md LICENSE NOTICES.md dist/common/
cp -R docs dist/common/
.ci/notices.sh linked >>dist/common/NOTICES.md
go run ./cmd/graft completion bash >dist/common/completions/graft.bash
go run ./cmd/graft completion zsh >dist/common/completions/_graft
go run ./cmd/graft completion fish >dist/common/completions/graft.fish
go run ./cmd/graft completion powershell >dist/common/completions/graft.ps1

for target in "$@"; do
  name=graft-$version-${target/\//-}
  cp -R dist/common "dist/$name"
  CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} \
    go build -trimpath -ldflags "-s -w -X main.version=$version" -o "dist/$name/" ./cmd/graft
  case $target in
  windows/*) (cd dist && zip -qr "$name.zip" "$name") ;;
  *) tar -C dist -czf "dist/$name.tar.gz" "$name" ;;
  esac
  rm -r "dist/$name"
done

rm -r dist/common
cd dist
shasum -a 256 graft-* >SHA256SUMS
cat SHA256SUMS
