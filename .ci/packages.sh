#!/usr/bin/env bash
# packages.sh VERSION ARCH FOLDER: writes a .deb and an .rpm to dist/, from the folder of a Linux archive, which it uses up.
set -euo pipefail
export VERSION=$1 ARCH=$2 MAINTAINER=${MAINTAINER:-The Graft authors <graft@example.org>}
checkout=$PWD
cd "$3"

mkdir doc
mv README.md CHANGELOG.md LICENSE NOTICES.md docs doc/
gzip -9n graft.1
for unit in graft.service graft-user.service; do
  sed -E 's|^ExecStart=[^ ]*|ExecStart=/usr/bin/graft|' "doc/docs/deploy/$unit" >"$unit"
done
printf 'graft (%s) stable; urgency=medium\n\n  * See CHANGELOG.md.\n\n -- %s  %s\n' "$VERSION" "$MAINTAINER" "$(date -R)" | gzip -9n >changelog.gz
echo 'graft: statically-linked-binary [usr/bin/graft]' >lintian
chmod -R u=rwX,go=rX . # whatever the builder's umask is

for packager in deb rpm; do
  go run github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.47.0 package --config "$checkout/.ci/nfpm.yaml" --packager "$packager" --target "$checkout/dist"
done
