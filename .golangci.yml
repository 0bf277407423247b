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
            - {pkg: github.com/pulumi, desc: summarize links no Pulumi package}
            - {pkg: os/exec, desc: summarize runs no subprocess}
            - {pkg: net$, desc: summarize uses no network}
            - {pkg: net/http, desc: summarize uses no network}
        # The layers, from the lowest. Each may import only what its allow list names.
        sys:
          files: ["**/internal/sys/**", "!**/gittest/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/sdkregen/sdkregen/internal/sys
          deny:
            - {pkg: github.com/sdkregen/sdkregen/, desc: sys knows nothing of Pulumi}
        config:
          files: ["**/internal/config/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/sdkregen/sdkregen/internal/sys
          deny:
            - {pkg: github.com/sdkregen/sdkregen/internal/, desc: "imports go cli, command, bot, upgrade, project, upstream, config, sys"}
        upstream:
          files: ["**/internal/upstream/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/sdkregen/sdkregen/internal/sys
            - github.com/sdkregen/sdkregen/internal/config
            - github.com/sdkregen/sdkregen/internal/upstream
          deny:
            - {pkg: github.com/sdkregen/sdkregen/internal/, desc: "imports go cli, command, bot, upgrade, project, upstream, config, sys"}
        pullreq:
          files: ["**/internal/pullreq/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/sdkregen/sdkregen/internal/sys
            - github.com/sdkregen/sdkregen/internal/config
            - github.com/sdkregen/sdkregen/internal/upstream
            - github.com/sdkregen/sdkregen/internal/pullreq
          deny:
            - {pkg: github.com/sdkregen/sdkregen/internal/, desc: pullreq knows no kind of repository}
        project:
          files: ["**/internal/project/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/sdkregen/sdkregen/internal/sys
            - github.com/sdkregen/sdkregen/internal/config
            - github.com/sdkregen/sdkregen/internal/upstream
            - github.com/sdkregen/sdkregen/internal/project
          deny:
            - {pkg: github.com/sdkregen/sdkregen/internal/, desc: "imports go cli, command, bot, upgrade, project, upstream, config, sys"}
        upgrade:
          files: ["**/internal/upgrade/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/sdkregen/sdkregen/internal/sys
            - github.com/sdkregen/sdkregen/internal/config
            - github.com/sdkregen/sdkregen/internal/upstream
            - github.com/sdkregen/sdkregen/internal/project
            - github.com/sdkregen/sdkregen/internal/upgrade
          deny:
            - {pkg: github.com/sdkregen/sdkregen/internal/, desc: upgrade knows no pull request}
        bot:
          files: ["**/internal/bot/**", "!$test"]
          deny:
            - {pkg: github.com/sdkregen/sdkregen/internal/cli, desc: "imports go cli, command, bot, upgrade, project, upstream, config, sys"}
            - {pkg: github.com/sdkregen/sdkregen/internal/command, desc: "imports go cli, command, bot, upgrade, project, upstream, config, sys"}
        command:
          files: ["**/internal/command/**", "!$test"]
          deny:
            - {pkg: github.com/sdkregen/sdkregen/internal/cli, desc: "imports go cli, command, bot, upgrade, project, upstream, config, sys"}
        kinds:
          files: ["$all", "!**/project/detect/**", "!**/project/bridged/**", "!**/command/scaffold/**", "!$test"]
          deny:
            - {pkg: github.com/sdkregen/sdkregen/internal/project/bridged, desc: only detect and scaffold name a kind}
            - {pkg: github.com/sdkregen/sdkregen/internal/project/pulumiproj, desc: only detect and scaffold name a kind}
            - {pkg: github.com/sdkregen/sdkregen/internal/project/schemarepo, desc: only detect and scaffold name a kind}
        bridged:
          files: ["**/project/bridged/**", "!$test"]
          deny:
            - {pkg: github.com/sdkregen/sdkregen/internal/project/pulumiproj, desc: a kind imports no other kind}
            - {pkg: github.com/sdkregen/sdkregen/internal/project/schemarepo, desc: a kind imports no other kind}
        api:
          files: ["**/summarize/internal/api/**", "**/summarize/internal/pytoken/**", "!$test"]
          deny:
            - {pkg: github.com/sdkregen/sdkregen/, desc: api and pytoken stand alone}
        apidiff:
          files: ["**/summarize/internal/apidiff/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/sdkregen/sdkregen/summarize/internal/api$
            - github.com/sdkregen/sdkregen/summarize/internal/english
            - github.com/sdkregen/sdkregen/summarize/internal/rules
          deny:
            - {pkg: github.com/sdkregen/sdkregen/summarize/internal/, desc: apidiff knows no language and opens no file}
            - {pkg: os, desc: apidiff knows no language and opens no file}
            - {pkg: io/fs, desc: apidiff knows no language and opens no file}
        readers:
          files: ["**/summarize/internal/pysyntax/**", "**/summarize/internal/pyapi/**", "**/summarize/internal/pyflow/**", "**/summarize/internal/schemaapi/**", "!$test"]
          deny:
            - {pkg: github.com/sdkregen/sdkregen/summarize/internal/analysis, desc: a reader knows none of its users}
            - {pkg: github.com/sdkregen/sdkregen/summarize/internal/pyimpact, desc: a reader knows none of its users}
        unsafe:
          files: ["$all", "!**/pygen/doccache.go", "!$test"]
          deny:
            - {pkg: unsafe, desc: only the description cache needs it}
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
