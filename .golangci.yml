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
    # The import directions of docs/architecture.md.
    depguard:
      rules:
        blueprint:
          files: ["${base-path}/blueprint/**", "!$test"]
          deny: [{ pkg: graft/, desc: blueprint imports nothing of ours }]
        fixtures:
          files: ["${base-path}/fixtures/**", "!$test"]
          list-mode: lax
          allow: [graft/fixtures]
          deny: [{ pkg: graft/, desc: fixtures import nothing of ours }]
        engine:
          files: ["${base-path}/engine/**", "!$test"]
          list-mode: lax
          allow: [graft/blueprint, graft/engine]
          deny:
            - { pkg: graft/, desc: the engine imports only blueprint }
            - { pkg: os$, desc: the engine does no I/O }
            - { pkg: net/http, desc: the engine does no I/O }
        review:
          files: ["${base-path}/review/**", "!$test"]
          list-mode: lax
          allow: [graft/blueprint, graft/review]
          deny: [{ pkg: graft/, desc: review imports only blueprint }]
        connectors:
          files: ["${base-path}/connectors/**", "!$test"]
          list-mode: lax
          allow: [graft/blueprint, graft/engine, graft/review, graft/connectors]
          deny: [{ pkg: graft/, desc: "connectors import only blueprint, engine and review" }]
        renderer:
          files: ["${base-path}/renderer/**", "!$test"]
          list-mode: lax
          allow: [graft/engine/view]
          deny: [{ pkg: graft/, desc: the renderer knows only the shape of a view }]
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
