version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    depguard:
      rules:
        public-packages-stand-alone:
          files: ["**/regen/**", "**/summarize/**", "**/ghclient/**", "!$test"]
          deny:
            - pkg: github.com/sdkregen/sdkregen/internal
              desc: public packages keep their helpers in their own internal folder
        regen:
          files: ["**/regen/**", "!$test"]
          deny:
            - {pkg: github.com/sdkregen/sdkregen/summarize, desc: public packages do not import each other}
            - {pkg: github.com/sdkregen/sdkregen/ghclient, desc: public packages do not import each other}
        ghclient:
          files: ["**/ghclient/**", "!$test"]
          deny:
            - {pkg: github.com/sdkregen/sdkregen/summarize, desc: public packages do not import each other}
            - {pkg: github.com/sdkregen/sdkregen/regen, desc: public packages do not import each other}
        summarize:
          files: ["**/summarize/**", "!$test"]
          deny:
            - {pkg: github.com/sdkregen/sdkregen/regen, desc: public packages do not import each other}
            - {pkg: github.com/sdkregen/sdkregen/ghclient, desc: public packages do not import each other}
            - {pkg: os/exec, desc: summarize runs no subprocess}
            - {pkg: net$, desc: summarize uses no network}
            - {pkg: net/http, desc: summarize uses no network}
        github-through-ghclient:
          files: ["$all", "!**/ghclient/**"]
          deny:
            - {pkg: github.com/google/go-github, desc: only ghclient talks to GitHub}
            - {pkg: golang.org/x/oauth2, desc: only ghclient talks to GitHub}
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^os\.(Getenv|LookupEnv|Environ|ExpandEnv)$
          msg: only cli reads the environment
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: (^internal/(cli|testenv)/|_test\.go$)
        linters: [forbidigo]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/sdkregen/sdkregen]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
