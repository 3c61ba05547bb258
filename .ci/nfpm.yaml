# The .deb and the .rpm. packages.sh lays out the files that this names.
# There are no scripts and no files outside /usr, so installing starts nothing, and removing touches no data.
name: graft
version: ${VERSION}
arch: ${ARCH}
section: web
maintainer: ${MAINTAINER}
license: MIT
description: |-
  adds features to Kanboard and Redmine from an agent's blueprints
  An agent describes a feature in a JSON file, and Graft shows it inside the
  app's own pages, in a terminal or in Emacs. A task changes only after you
  confirm that exact change.
recommends: [ca-certificates]
umask: 0o022
contents:
  - { src: graft, dst: /usr/bin/graft, file_info: { mode: 0755 } }
  - { src: graft.1.gz, dst: /usr/share/man/man1/graft.1.gz, type: doc, packager: rpm }
  - { src: graft.1.gz, dst: /usr/share/man/man1/graft.1.gz, packager: deb }
  - { src: graft.service, dst: /usr/lib/systemd/system/graft.service }
  - { src: graft-user.service, dst: /usr/lib/systemd/user/graft.service }
  - { src: completions/graft.bash, dst: /usr/share/bash-completion/completions/graft }
  - { src: completions/graft.fish, dst: /usr/share/fish/vendor_completions.d/graft.fish }
  - { src: completions/_graft, dst: /usr/share/zsh/vendor-completions/_graft, packager: deb }
  - { src: completions/_graft, dst: /usr/share/zsh/site-functions/_graft, packager: rpm }
  - { src: emacs/*.el, dst: /usr/share/emacs/site-lisp/ }
  - { src: doc, dst: /usr/share/doc/graft, type: tree }
  - { src: doc/LICENSE, dst: /usr/share/doc/graft/copyright, packager: deb }
  - { src: changelog.gz, dst: /usr/share/doc/graft/changelog.gz, packager: deb }
  - { src: lintian, dst: /usr/share/lintian/overrides/graft, packager: deb }
  - { src: doc/LICENSE, dst: /usr/share/licenses/graft/LICENSE, type: license, packager: rpm }
  - { dst: /usr/share/licenses/graft, type: dir, packager: rpm }
rpm:
  buildhost: localhost
