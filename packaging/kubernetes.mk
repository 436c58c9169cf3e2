.PHONY: lint-kubernetes

lint: lint-kubernetes

lint-kubernetes:
	go -C packaging/manifests test -count=1 -vet=off ./...
