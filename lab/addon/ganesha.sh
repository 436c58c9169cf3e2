#!/usr/bin/env bash
# ganesha.sh DIRECTORY
# Builds NFS-Ganesha with RDMA into DIRECTORY/files.tar. Debian 12's release is too old for RDMA, so the
# sources are those of Debian 13. They come through an apt state of their own, which needs no root.
set -euo pipefail

out=$1
mkdir -p "$out"/work/{lists/partial,root/opt/ganesha}
cd "$out/work"

# shellcheck disable=SC2016 # apt expands it
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' | sort -u | tail -1)
echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >sources.list
own_apt() {
	apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/nonexistent \
		-o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)" "$@"
}
own_apt update
own_apt source --download-only nfs-ganesha ntirpc
dpkg-source --extract nfs-ganesha_*.dsc ganesha
rm -rf ganesha/src/libntirpc
dpkg-source --extract ntirpc_*.dsc ganesha/src/libntirpc

# Only the back end for local file systems, and nothing that needs a library which the guests lack.
options=(-DCMAKE_BUILD_TYPE=None '-DCMAKE_C_FLAGS=-O0 -w' -DUSE_NFS_RDMA=ON -DUSE_RPC_RDMA=ON)
while read -r unwanted; do
	options+=("-D$unwanted=OFF")
done < <(grep -oP '^goption\(\K\w+(?= .* ON\))' ganesha/src/CMakeLists.txt | grep -vx USE_FSAL_VFS)
cmake -S ganesha/src -B build "${options[@]}" -DUSE_{GSS,9P,NLM,RQUOTA}=OFF
cmake --build build --parallel "$(nproc)" --target ganesha.nfsd fsalvfs

mapfile -t libraries < <(ldd build/ganesha.nfsd | grep -oP '=> \K\S*lib(ganesha|ntirpc|urcu|nsl)\S*')
install --strip -t root/opt/ganesha build/ganesha.nfsd "$(find build -name libfsalvfs.so)" "${libraries[@]}"
tar -C root --owner=0 --group=0 -cf "$out/files.tar" opt/ganesha
rm -rf "$out/work"
