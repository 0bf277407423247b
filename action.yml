name: sdkregen
description: Regenerate a Pulumi Python SDK when its upstream has a release, and open a pull request that says what changed.
branding:
  icon: refresh-cw
  color: purple

inputs:
  mode:
    description: "What to do: run, plan, publish, review, local, verify, check or setup. Without it, review on pull request events and run on all others."
  token:
    description: The GitHub token.
    default: ${{ github.token }}
  app-id:
    description: The ID or client ID of a GitHub App to act as, in place of the token.
  app-key:
    description: That App's private key.
  repo:
    description: The repository that gets the pull requests, as OWNER/NAME. Without it, the workflow's own.
  working-directory:
    description: The project's folder.
  config:
    description: The config file, from working-directory. Without it, .sdkregen.yml if there is one.
  package:
    description: Only these packages, as NAME or PATH:NAME, by comma or by line.
  version:
    description: Move to this version, whatever the config accepts.
  base:
    description: The branch to upgrade. Without it, the config's, else the default branch.
  dry-run:
    description: Print what would be done, and write nothing to GitHub.
  allow-code:
    description: In mode run, false refuses a package whose upgrade runs commands or a plugin, so that none runs beside a token that can write.
  plan:
    description: The file that mode plan writes and mode publish reads, from the workspace. Without it, sdkregen-plan.json in the runner's temporary folder.
  fail-on:
    description: "In mode review, when to fail: used, if the program uses a breaking change; or on any change of a level or a more severe one: breaking, warning, addition or info."
  binary:
    description: An sdkregen program to run in place of the release, or the word source to build the Action's own source.

  # Settings, laid over the config file or standing in for it.
  name:
    description: The package that the inputs below define or adjust.
  upstream:
    description: The upstream repository, as OWNER/NAME.
  registry:
    description: The upstream Terraform provider, as [HOST/]NAMESPACE/TYPE.
  schema-path:
    description: The schema's path in the upstream repository.
  schema-asset:
    description: The name of the release asset that is the schema.
  schema-url:
    description: The schema's web address, with {version} or {tag}.
  sdk:
    description: The SDK's folder, from working-directory.
  constraint:
    description: The range of versions to accept, such as <6.
  tag-prefix:
    description: What stands before the version in the upstream's tags.
  prerelease:
    description: Accept prereleases.
  ignore:
    description: Versions or ranges to skip.
  minimum-age:
    description: How old a release must be, such as 3d.
  allow-major:
    description: Whether a new major version gets a pull request.
  labels:
    description: Labels for the pull request.
  reviewers:
    description: "Reviewers: users, and teams as ORG/TEAM."
  assignees:
    description: Users to assign.
  draft:
    description: Open pull requests as drafts.
  title:
    description: The pull request's title, with {name}, {old}, {new}, {upstream} and {bump}.
  sign-commits:
    description: Commit through GitHub's API, which signs a bot's commits.
  auto-merge:
    description: "When to switch auto-merge on: never, safe, non-breaking or unaffected."
  commit-fixes:
    description: Whether to mend the program's broken lines, in a commit of their own.
  accept:
    description: Findings that someone has accepted, as RULE=NAME, by comma or by line.

outputs:
  operation:
    description: "What happened to the pull request: created, updated, closed or none."
    value: ${{ steps.sdkregen.outputs.operation }}
  pull-request-number:
    description: The pull request's number.
    value: ${{ steps.sdkregen.outputs.pull-request-number }}
  pull-request-url:
    description: The pull request's web address.
    value: ${{ steps.sdkregen.outputs.pull-request-url }}
  branch:
    description: The pull request's branch.
    value: ${{ steps.sdkregen.outputs.branch }}
  old-version:
    description: The pinned version.
    value: ${{ steps.sdkregen.outputs.old-version }}
  new-version:
    description: The version that the package moves to.
    value: ${{ steps.sdkregen.outputs.new-version }}
  breaking:
    description: true when there is a breaking change, else false.
    value: ${{ steps.sdkregen.outputs.breaking }}
  broken-lines:
    description: How many lines of the repository's programs the upgrades certainly break, mended ones included.
    value: ${{ steps.sdkregen.outputs.broken-lines }}
  bump:
    description: "The version bump that the changes call for: major, minor, patch or none."
    value: ${{ steps.sdkregen.outputs.bump }}
  report:
    description: The path of the full report, when this step compared SDKs.
    value: ${{ steps.sdkregen.outputs.report }}
  plan:
    description: In mode plan, the path of the plan.
    value: ${{ steps.sdkregen.outputs.plan }}
  pending:
    description: "true when something is left to do, else false: a plan or dry run would write something, or mode check found a package behind."
    value: ${{ steps.sdkregen.outputs.pending }}
  matrix:
    description: In mode check, the packages that are behind, as JSON for strategy.matrix.
    value: ${{ steps.sdkregen.outputs.matrix }}
  results:
    description: The result of every package, as a JSON list.
    value: ${{ steps.sdkregen.outputs.results }}

runs:
  using: composite
  steps:
    # A step of its own, so that neither the download nor the compiler sees a credential.
    - id: install
      name: Install sdkregen
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action.sh"
      env:
        INPUT_BINARY: ${{ inputs.binary }}
        GITHUB_TOKEN: ""
        GH_TOKEN: ""
        SDKREGEN_APP_KEY: ""
        SDKREGEN_UPSTREAM_TOKEN: ""

    - id: sdkregen
      name: Run sdkregen
      shell: bash
      run: exec "$SDKREGEN_PROGRAM" action
      env:
        SDKREGEN_PROGRAM: ${{ steps.install.outputs.program }}
        # A composite action gets no INPUT_ variables from the runner.
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_APP_ID: ${{ inputs.app-id }}
        INPUT_APP_KEY: ${{ inputs.app-key }}
        INPUT_REPO: ${{ inputs.repo }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_PACKAGE: ${{ inputs.package }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_DRY_RUN: ${{ inputs.dry-run }}
        INPUT_ALLOW_CODE: ${{ inputs.allow-code }}
        INPUT_PLAN: ${{ inputs.plan }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_UPSTREAM: ${{ inputs.upstream }}
        INPUT_REGISTRY: ${{ inputs.registry }}
        INPUT_SCHEMA_PATH: ${{ inputs.schema-path }}
        INPUT_SCHEMA_ASSET: ${{ inputs.schema-asset }}
        INPUT_SCHEMA_URL: ${{ inputs.schema-url }}
        INPUT_SDK: ${{ inputs.sdk }}
        INPUT_CONSTRAINT: ${{ inputs.constraint }}
        INPUT_TAG_PREFIX: ${{ inputs.tag-prefix }}
        INPUT_PRERELEASE: ${{ inputs.prerelease }}
        INPUT_IGNORE: ${{ inputs.ignore }}
        INPUT_MINIMUM_AGE: ${{ inputs.minimum-age }}
        INPUT_ALLOW_MAJOR: ${{ inputs.allow-major }}
        INPUT_LABELS: ${{ inputs.labels }}
        INPUT_REVIEWERS: ${{ inputs.reviewers }}
        INPUT_ASSIGNEES: ${{ inputs.assignees }}
        INPUT_DRAFT: ${{ inputs.draft }}
        INPUT_TITLE: ${{ inputs.title }}
        INPUT_SIGN_COMMITS: ${{ inputs.sign-commits }}
        INPUT_AUTO_MERGE: ${{ inputs.auto-merge }}
        INPUT_COMMIT_FIXES: ${{ inputs.commit-fixes }}
        INPUT_ACCEPT: ${{ inputs.accept }}
