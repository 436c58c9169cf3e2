SHELL := bash
.SHELLFLAGS := -eo pipefail -c
.NOTPARALLEL:
.PHONY: generate build run test quick lint lab lab-faults lab-slow lab-soak lab-iwarp lab-ganesha lab-runbook lab-image clean

PROGRAM := bin/nfsrdma-doctor
LAB_PACKAGES = $(sort $(dir $(shell grep -rlE --include='*_test.go' '^//go:build.*\<lab\>' .)))
SCRIPTS = $(wildcard .ci/run scripts/*) $(shell find . -name '*.sh' -not -path './bin/*' -not -path './dist/*' -not -path '*/testdata/*')

# How many labs the tests run at once.
LAB_PARALLEL ?= 2

build:
	go build -o $(PROGRAM) ./cmd/nfsrdma-doctor

# Any verdict on this host will do: 1, 2 and 3 are a warning, a fault and "could not tell".
run:
	scripts/install-tools build
	$(MAKE) --no-print-directory build
	$(PROGRAM) diagnose || [ $$? -le 3 ]
	$(PROGRAM) demo

test: lab-image quick
	LAB_PARALLEL=$(LAB_PARALLEL) go test -tags lab -count=1 -p 1 -timeout 60m -v $(TESTFLAGS) $(LAB_PACKAGES) | \
		grep --line-buffered -vE '^=== (RUN|PAUSE|CONT)'

# The lab's own faults, seen with stock tools. It takes a lab for each, so it is for changes to the catalogue.
lab-faults: lab-image
	LAB_PARALLEL=$(LAB_PARALLEL) go test -tags lab,catalogue -count=1 -timeout 30m -run TestFaults ./lab/labtest

# With TESTFLAGS=-record it renews the recordings that the tests of package doctor replay.
lab-slow: lab-image
	LAB_PARALLEL=$(LAB_PARALLEL) go test -tags lab,catalogue -count=1 -timeout 30m -v ./lab/labtest -run TestSlowdowns $(TESTFLAGS)

# Minutes of traffic, for changes to how the guests are run.
lab-soak: lab-image
	LAB_PARALLEL=$(LAB_PARALLEL) go test -tags lab,catalogue -count=1 -timeout 60m -v ./lab/labtest -run TestSoak $(TESTFLAGS)

# The first two build their software the first time, which takes minutes. The last pastes each fix of the runbook.
lab-iwarp lab-ganesha lab-runbook: lab-image
	scripts/install-tools $@
	LAB_PARALLEL=$(LAB_PARALLEL) go test -tags lab,addons -count=1 -timeout 30m -v ./lab/labtest \
		-run '(?i)^Test$(@:lab-%=%)' $(TESTFLAGS)

quick:
	scripts/install-tools build test
	go test $(TESTFLAGS) ./...

lint:
	scripts/install-tools build lint
	go vet -tags lab,addons,catalogue ./...
	scripts/golangci-lint run --allow-serial-runners ./...
	shellcheck $(SCRIPTS)
	CGO_ENABLED=0 go build -o /dev/null ./cmd/nfsrdma-doctor
	GOOS=darwin GOARCH=arm64 go build -o /dev/null ./cmd/nfsrdma-doctor

lab: lab-image
	go run ./lab/cmd/lab

lab-image:
	scripts/install-tools build lab
	go run ./lab/cmd/lab -bare 'client uname -sr'

generate:
	go generate ./...
	go test ./cmd/nfsrdma-doctor -run TestGeneratedPages -update-docs

clean:
	rm -rf bin dist

-include packaging/*.mk
