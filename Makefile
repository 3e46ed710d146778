PLUGINS := $(addprefix bin/pulumi-resource-,azure-native tls openshift)
# Without a Pulumi on PATH, one is built into bin/.
PULUMI := $(if $(filter-out $(CURDIR)/bin/pulumi,$(shell command -v pulumi)),,bin/pulumi bin/pulumi-language-go)
export PATH := $(PATH):$(CURDIR)/bin:$(CURDIR)/bin/npm/node_modules/.bin
GIB ?= 16

.PHONY: build demo test lint bench clean

build: $(PULUMI)
	go build -o bin/ . ./cmd/...
	@for plugin in $(PLUGINS); do ln -sf plugin $$plugin; done

demo: build
	bin/stamp-emulator exec -- sh -ec 'pulumi up --yes; pulumi stack output; pulumi destroy --yes --run-program'

test: build
	go test -count=1 -timeout 30m ./...

lint: bin/golangci-lint
	go vet ./...
	bin/golangci-lint run

bench: bin/npm/node_modules/.bin/azurite-blob
	go run ./tests/bench -gib $(GIB)

clean:
	rm -rf bin dist

bin/pulumi: tools/pulumi/go.mod
	cd tools/pulumi && go build -o ../../$@ \
		-ldflags "-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=$$(go list -m -f '{{.Version}}' github.com/pulumi/pulumi/pkg/v3)" \
		github.com/pulumi/pulumi/pkg/v3/cmd/pulumi

bin/pulumi-language-go: tools/language-host/go.mod tools/pulumi-language-go
	cd tools/language-host && go build -o ../../bin/language-host github.com/pulumi/pulumi/sdk/v3/go/pulumi-language-go
	cp tools/pulumi-language-go $@

bin/golangci-lint: tools/lint/go.mod
	cd tools/lint && go build -o ../../$@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint

bin/npm/node_modules/.bin/azurite-blob:
	npm install --silent --no-fund --no-audit --prefix bin/npm azurite@3.35.0
