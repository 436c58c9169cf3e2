---
# pack.sh runs nfpm in the tree that it has laid out for the tarball.
name: nfsrdma-doctor
arch: ${ARCH}
version: ${VERSION}
section: admin
priority: optional
maintainer: nfsrdma-doctor maintainers
license: Apache-2.0
description: |
  Find the layer that breaks NFS over RDMA
  It walks the stack under an NFS/RDMA mount from the adapter up, or reads logs
  offline, and names the layer at fault, with evidence and a fix.

contents:
  - {src: bin/nfsrdma-doctor, dst: /usr/bin/nfsrdma-doctor}
  - {src: share/man/man1/*, dst: /usr/share/man/man1/}
  - {src: share/bash-completion/completions/*, dst: /usr/share/bash-completion/completions/}
  - {src: share/fish/vendor_completions.d/*, dst: /usr/share/fish/vendor_completions.d/}
  - {src: share/zsh/site-functions/*, dst: /usr/share/zsh/site-functions/, packager: rpm}
  - {src: share/zsh/site-functions/*, dst: /usr/share/zsh/vendor-completions/, packager: deb}
  - {src: share/doc/nfsrdma-doctor, dst: /usr/share/doc/nfsrdma-doctor, type: tree}
  - {src: share/doc/nfsrdma-doctor/LICENSE, dst: /usr/share/doc/nfsrdma-doctor/copyright, packager: deb}
  - {src: share/nfsrdma-doctor, dst: /usr/share/nfsrdma-doctor, type: tree}
  # Nothing enables the units.
  - {src: share/nfsrdma-doctor/contrib/systemd/*, dst: /usr/lib/systemd/system/}

rpm:
  buildhost: localhost

# The RDMA libraries are loaded when they are needed, and the offline commands work without them.
overrides:
  deb:
    depends: [libc6 (>= 2.28)]
    recommends: [libibverbs1, librdmacm1, libibumad3, ibverbs-providers]
  rpm:
    depends: [glibc >= 2.28]
    recommends: [libibverbs, librdmacm, libibumad]
