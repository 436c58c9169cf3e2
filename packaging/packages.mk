.PHONY: packages lint-contrib

# The architecture of the Linux packages: amd64 or arm64.
ARCH ?= $(shell go env GOARCH)
# The tag of this commit or, without one, a version that sorts before every release.
VERSION ?= $(shell git describe --tags --exact-match --match 'v[0-9]*' 2>/dev/null || \
	git log -1 --date=format:%Y%m%d%H%M%S --format=v0.0.0+git%cd.%h)

packages:
	scripts/install-tools build binutils
	packaging/compile.sh linux $(ARCH) $(VERSION) bin/linux-$(ARCH)/nfsrdma-doctor
	packaging/pack.sh linux $(ARCH) $(VERSION) bin/linux-$(ARCH)/nfsrdma-doctor dist
	packaging/compile.sh darwin arm64 $(VERSION) bin/darwin-arm64/nfsrdma-doctor
	packaging/pack.sh darwin arm64 $(VERSION) bin/darwin-arm64/nfsrdma-doctor dist
	cd dist && sha256sum nfsrdma-doctor* | tee SHA256SUMS

lint: lint-contrib

lint-contrib:
	scripts/install-tools yamllint systemd
	yamllint --strict --config-data '{extends: default, rules: {line-length: {max: 140}}}' contrib packaging
	! systemd-analyze verify --man=no contrib/systemd/* 2>&1 | grep nfsrdma-doctor
	scripts/promtool check rules --lint-fatal contrib/prometheus/alerts.yml
	scripts/promtool test rules contrib/prometheus/alerts_test.yml
