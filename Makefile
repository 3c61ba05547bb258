# `make test` and `make build` need only Go. The other targets say what else they use.

VERSION ?= $(shell sed -n 's/^var version = "\(.*\)"/\1/p' cmd/graft/root.go)
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

.PHONY: build test race lint generate bench dist

build:
	CGO_ENABLED=0 go build -o bin/ ./cmd/graft

# Where Node is present, the packages that the browser tests use are installed first. The summary names each skipped test
# and what it lacked. Browser tests mostly wait, so more packages run than there are cores.
test: $(if $(shell command -v npm),renderer/node_modules)
	go run gotest.tools/gotestsum@v1.13.0 --format pkgname --format-hide-empty-pkg -- -p 4 -timeout 30m ./...

# Needs a C compiler. -short starts no browser. The detector makes a test ten times slower,
# so of the LARGE packages it runs only the tests whose names tell of work that goes on side by side.
SMALL = ./engine ./engine/parallel ./connectors/cache ./connectors/history ./connectors/permit ./internal/store/... ./internal/transport/web/proxy
LARGE = ./engine/query ./review ./connectors/kanboard ./connectors/kanboard/edit ./connectors/kanboard/rpc \
	./internal/api/owner ./internal/api/page ./internal/service ./internal/team
SIDE_BY_SIDE = (ing|Saves|Made|Confirmed)AtOnce|Processes|Goroutines|TakesOver|Running|TwoTabs|Permit|Costly|DuringTheWait|SoonToAll
race:
	GORACE=atexit_sleep_ms=0 go test -race -short $(SMALL)
	GORACE=atexit_sleep_ms=0 go test -race -short -run '$(SIDE_BY_SIDE)' $(LARGE)

# Needs golangci-lint, Node, ruff, mypy and Emacs.
lint: renderer/node_modules
	golangci-lint run
	renderer/node_modules/.bin/biome ci .
	cd renderer && npx tsc
	@! grep -rnE 'innerHTML|outerHTML|insertAdjacentHTML|document\.write' renderer/src || { echo "users' text must stay text: build nodes instead"; false; }
	@! grep -rniE 'kanboard' engine renderer/src review --include='*.go' --include='*.ts' --include='*.tsx' --include='*.css' --exclude='*_test.go' || { echo "only a connector names its app"; false; }
	ruff check .
	ruff format --check .
	mypy
	for file in emacs/*.el; do emacs -Q --batch -L emacs -l .ci/lint-emacs.el $$file || exit 1; done

# Rewrites every generated file. Needs Node.
generate: renderer/node_modules
	go generate ./...
	.ci/notices.sh bundled >NOTICES.md
	go test ./internal/testkit/hermestest -run Schemas -update

# Needs Node, Chromium and a quiet machine. KANBOARD=ADDRESS, with GRAFT_KANBOARD_USER, _TOKEN and _READER_TOKEN,
# also measures reading a real one. It must be only for testing. REDMINE=ADDRESS, with GRAFT_REDMINE_TOKEN, does so for a Redmine.
bench: build renderer/node_modules
	npm ci --prefix bench/engine
	go run ./bench/engine
	go run ./bench/engine history
	go run ./bench/limits -graft bin/graft
	go test ./bench/page -run '^$$' -bench . -benchtime 1x -timeout 1h
	go test ./bench/hermes -run '^$$' -bench . -benchtime 40x
	$(if $(KANBOARD),go run ./bench/reading -graft bin/graft -user "$$GRAFT_KANBOARD_USER" $(KANBOARD),@echo "Reading was not timed: set KANBOARD.")
	$(if $(REDMINE),go run ./bench/reading -graft bin/graft -app redmine $(REDMINE),@echo "Reading Redmine was not timed: set REDMINE.")
	$(if $(KANBOARD),go run ./bench/team -graft bin/graft $(KANBOARD),@echo "A team was not timed: set KANBOARD.")
	$(if $(GRAFT_KANBOARD_PASSWORD),go run ./bench/team/pages -graft bin/graft $(KANBOARD),@echo "A team's pages were not timed: set KANBOARD and GRAFT_KANBOARD_PASSWORD.")

# Needs tar, gzip and zip. MAINTAINER="NAME <ADDRESS>" is what the .deb and the .rpm say of who built them.
dist:
	.ci/archive.sh $(VERSION) $(TARGETS)

renderer/node_modules: renderer/package-lock.json
	cd renderer && npm ci
	@touch $@
