PLUGINS := $(addprefix bin/pulumi-resource-,azure-native tls openshift)
# Without a recent Pulumi on PATH, one is built into bin/, which then comes first.
OTHER_PULUMI := $(filter-out $(CURDIR)/bin/pulumi,$(shell command -v pulumi))
RECENT_PULUMI := $(if $(OTHER_PULUMI),$(shell tools/pulumi-is-recent '$(OTHER_PULUMI)' && echo yes))
PULUMI := $(if $(RECENT_PULUMI),,bin/pulumi bin/pulumi-language-go)
export PATH := $(if $(RECENT_PULUMI),$(PATH):$(CURDIR)/bin,$(CURDIR)/bin:$(PATH)):$(CURDIR)/bin/npm/node_modules/.bin:$(CURDIR)/bin/conda/bin
GIB ?= 16
STACK ?= dev
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64

.PHONY: build demo test test-peers soak safety scale lint apidiff bench preview dist clean

build: $(PULUMI)
	go build -o bin/ . ./cmd/...
	@for plugin in $(PLUGINS); do ln -sf plugin $$plugin; done

demo: build
	bin/stamp-emulator exec -- sh -ec 'pulumi up --yes; pulumi stack output; pulumi destroy --yes --run-program'

# Go cannot tell when a program that a test runs has changed, so only the unit tests' results may be cached.
test: build
	go test $$(go list ./... | grep -v /tests/)
	go test -count=1 -timeout 30m -parallel 4 ./tests/...

test-peers: build bin/cloud-controller bin/npm/node_modules/.bin/azurite-blob
	go test -count=1 -timeout 30m -parallel 4 -tags peers ./tests/peers

soak: build
	SOAK_EACH_WRITE=1 SOAK_SEEDS=100 SOAK_UP_KILLS=30 SOAK_DESTROY_KILLS=10 go test -count=1 -timeout 2h -parallel 10 -v -skip AnySequence ./tests/soak
	SOAK_SEQUENCES=50 SOAK_STEPS=20 go test -count=1 -timeout 4h -parallel 4 -v -run AnySequence ./tests/soak
	ALL_RELEASES=1 go test -count=1 -timeout 2h -parallel 4 -run TestEachReleaseInstallsInEachMode ./tests/e2e

safety: build
	ALL_CELLS=1 go test -count=1 -timeout 4h -parallel 4 ./tests/safety

scale: build
	go test -run NONE -bench . -benchtime 1x -timeout 1h ./tests/soak

# Stack dev is the emulator's. With DRIFT=1, any difference from the stamp or the cluster is a failure.
preview: build
	@$(if $(filter dev,$(STACK)),bin/stamp-emulator exec --) \
		tools/preview --stack '$(STACK)' $(if $(DRIFT),--refresh --run-program --expect-no-changes)

dist:
	tools/dist $(PLATFORMS)

lint: bin/golangci-lint bin/plain
	go vet -tags peers ./...
	go vet -tags peers -vettool bin/plain ./...
	bin/golangci-lint run
	cd tests/cloudcontroller && go vet . && ../../bin/golangci-lint run
	cd tools/lint/plain && go test . && go vet . && ../../../bin/golangci-lint run

apidiff: bin/apidiff
	cd tools/apidiff && go test . && go vet .
	bin/apidiff tests/compat/testdata/*/api.zip

bench: bin/npm/node_modules/.bin/azurite-blob
	go run ./tests/bench -gib $(GIB)

clean:
	rm -rf bin dist

bin/pulumi: tools/pulumi/go.mod
	cd tools/pulumi && go build -o ../../$@ \
		-ldflags "-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=$$(go list -m -f '{{.Version}}' github.com/pulumi/pulumi/pkg/v3)" \
		github.com/pulumi/pulumi/pkg/v3/cmd/pulumi

bin/pulumi-language-go: tools/language-host/go.mod tools/pulumi-language-go tools/no-go
	cd tools/language-host && go build -o ../../bin/language-host github.com/pulumi/pulumi/sdk/v3/go/pulumi-language-go
	mkdir -p bin/no-go && cp tools/no-go bin/no-go/go
	cp tools/pulumi-language-go $@

bin/cloud-controller: $(wildcard tests/cloudcontroller/*)
	cd tests/cloudcontroller && go build -o ../../$@ .

bin/apidiff: $(wildcard tools/apidiff/*)
	cd tools/apidiff && go build -o ../../$@ .

bin/golangci-lint: tools/lint/go.mod
	cd tools/lint && go build -o ../../$@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint

bin/plain: $(wildcard tools/lint/plain/*.go)
	cd tools/lint && go build -o ../../$@ ./plain

bin/npm/node_modules/.bin/azurite-blob:
	npm install --silent --no-fund --no-audit --prefix bin/npm azurite@3.35.0
