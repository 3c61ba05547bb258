version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, forbidigo, misspell, nilerr, revive, rowserrcheck, unconvert, unparam]
  settings:
    misspell:
      locale: ""
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    forbidigo:
      forbid:
        - pattern: ^time\.(Now|Since|Local)$
          msg: a view is a pure function; take the clock and the zone as inputs
    # The import rules of docs/architecture.md. Each allows what it lists, and refuses the rest of ours. Tests may import anything.
    depguard:
      rules:
        leaves:
          files: ["${base-path}/blueprint/**", "${base-path}/internal/filelock/**", "${base-path}/internal/xslices/**", "${base-path}/internal/store/sqlite/**", "${base-path}/renderer/**", "${base-path}/docs/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: graft/, desc: "these import nothing of ours" }
        fixtures:
          files: ["${base-path}/fixtures/**", "!$test"]
          list-mode: lax
          allow: [graft/fixtures]
          deny:
            - { pkg: graft/, desc: "fixtures import nothing else of ours" }
        engine:
          files: ["${base-path}/engine/**", "!$test"]
          list-mode: lax
          allow: [graft/blueprint, graft/engine, graft/internal/xslices]
          deny:
            - { pkg: graft/, desc: "the engine imports only blueprint" }
            - { pkg: os$, desc: "the engine does no I/O" }
            - { pkg: net/http, desc: "the engine does no I/O" }
            - { pkg: database/sql, desc: "the engine does no I/O" }
        review:
          files: ["${base-path}/review/**", "!$test"]
          list-mode: lax
          allow: [graft/blueprint, graft/internal/filelock, graft/internal/store/sqlite, graft/internal/xslices]
          deny:
            - { pkg: graft/, desc: "review imports only blueprint" }
        connectors:
          files: ["${base-path}/connectors/**", "!$test"]
          list-mode: lax
          allow: [graft/blueprint, graft/engine, graft/review, graft/connectors, graft/internal/store/sqlite, graft/internal/xslices]
          deny:
            - { pkg: graft/, desc: "connectors import only blueprint, engine and review" }
        store:
          files: ["${base-path}/internal/store/**", "!$test"]
          list-mode: lax
          allow: [graft/blueprint, graft/engine/view, graft/connectors$, graft/internal/filelock, graft/internal/store/sqlite, graft/internal/xslices]
          deny:
            - { pkg: graft/, desc: "the store holds SQL and no use case" }
        export:
          files: ["${base-path}/internal/export/**", "!$test"]
          list-mode: lax
          allow: [graft/blueprint, graft/engine, graft/review, graft/connectors$, graft/renderer, graft/internal/store$, graft/internal/xslices]
          deny:
            - { pkg: graft/, desc: "export only writes what it is given" }
        channel:
          files: ["${base-path}/internal/channel/**", "!$test"]
          list-mode: lax
          allow: [graft/blueprint, graft/connectors$, graft/renderer, graft/internal/export, graft/internal/xslices]
          deny:
            - { pkg: graft/, desc: "channel only sends what it is given" }
        service:
          files: ["${base-path}/internal/service/**", "!$test"]
          list-mode: lax
          allow: [graft/blueprint, graft/engine, graft/review, graft/connectors$, graft/connectors/declared, graft/renderer, graft/fixtures/blueprints, graft/internal/channel, graft/internal/export, graft/internal/filelock, graft/internal/store, graft/internal/xslices]
          deny:
            - { pkg: graft/, desc: "the service knows no app, protocol or transport" }
            - { pkg: net/http, desc: "the service knows no transport" }
        api:
          files: ["${base-path}/internal/api/**", "!$test"]
          list-mode: lax
          allow: [graft/blueprint, graft/engine, graft/review, graft/connectors$, graft/renderer, graft/fixtures/blueprints, graft/internal/api, graft/internal/channel, graft/internal/export, graft/internal/service, graft/internal/store$, graft/internal/team, graft/internal/xslices]
          deny:
            - { pkg: graft/, desc: "a protocol knows no app, wiring or transport" }
            - { pkg: net/http, desc: "a protocol knows no transport" }
            - { pkg: database/sql, desc: "a protocol reaches data only through the service" }
        setup:
          files: ["${base-path}/internal/setup/**", "!$test"]
          list-mode: lax
          allow: [graft/blueprint, graft/engine, graft/review, graft/connectors, graft/fixtures, graft/internal/channel, graft/internal/export, graft/internal/service, graft/internal/filelock, graft/internal/store, graft/internal/xslices]
          deny:
            - { pkg: graft/, desc: "wiring knows no protocol or transport" }
        team:
          files: ["${base-path}/internal/team/**", "!$test"]
          list-mode: lax
          allow: [graft/blueprint, graft/connectors$, graft/internal/service, graft/internal/setup$, graft/internal/store, graft/internal/xslices]
          deny:
            - { pkg: graft/, desc: "a team knows no app, protocol or transport" }
            - { pkg: net/http, desc: "a team knows no transport" }
        transport:
          files: ["${base-path}/internal/transport/**", "!$test"]
          list-mode: lax
          allow: [graft/blueprint, graft/review, graft/connectors$, graft/renderer, graft/internal/api, graft/internal/service, graft/internal/setup$, graft/internal/store$, graft/internal/team, graft/internal/transport, graft/internal/xslices]
          deny:
            - { pkg: graft/, desc: "only internal/setup names an app" }
        cmd:
          files: ["${base-path}/cmd/**", "!$test"]
          list-mode: lax
          allow: [graft/blueprint, graft/engine, graft/review, graft/connectors$, graft/connectors/declared, graft/internal/api, graft/internal/channel, graft/internal/export, graft/internal/service, graft/internal/setup, graft/internal/store$, graft/internal/team, graft/internal/transport, graft/internal/xslices]
          deny:
            - { pkg: graft/, desc: "only internal/setup names an app" }
        untrusted:
          files: ["${base-path}/internal/api/agent/**", "${base-path}/internal/api/page/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: graft/internal/api/owner, desc: "agents and pages cannot reach the owner's protocol" }
            - { pkg: graft/internal/team, desc: "agents and pages cannot reach other members" }
        unlisted:
          files:
            - "${base-path}/internal/**"
            - "!${base-path}/internal/{api,channel,export,filelock,service,setup,store,team,testkit,transport,xslices}/**"
          list-mode: lax
          deny:
            - { pkg: graft/, desc: "give a new folder its rule in .golangci.yml" }
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: ^engine/
      - linters: [forbidigo]
        path: _test\.go$
formatters:
  enable: [gofmt]
run:
  timeout: 20m
  allow-serial-runners: true
