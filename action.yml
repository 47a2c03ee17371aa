name: planinspect
description: Report on saved Terraform or OpenTofu plans in the job summary, and check them.
branding:
  icon: eye
  color: purple

inputs:
  plans:
    description: Plan files, folders or globs, one on each line.
    required: true
  fail-on:
    description: Fail on a finding of this severity or a higher one (note, warning or error), or "never". The default is that of the config file, or else error.
  fail-on-risk:
    description: Risks that are errors, as rules joined by commas or one on each line, or "all".
  deny:
    description: Changes that are errors, as ACTION[:PATTERN], one on each line.
  config:
    description: A file of gates, exceptions and settings. The report obeys it too.
  source-root:
    description: The root module's folder in the repository, so that annotations land on its files.
  expect:
    description: Fail unless there are exactly this many plans.
  max-age:
    description: Fail if a plan is older than this, such as 90m.
  schema:
    description: A file with the output of "providers schema -json".

outputs:
  add:
    description: How many objects are created, replacements included. Like the other counts, it is empty if a plan is missing, unreadable or failed.
    value: ${{ steps.report.outputs.add }}
  change:
    description: How many objects are updated in place.
    value: ${{ steps.report.outputs.change }}
  destroy:
    description: How many objects are destroyed, replacements included.
    value: ${{ steps.report.outputs.destroy }}
  has-changes:
    description: '"true" if applying would change anything, even only an output, and otherwise "false".'
    value: ${{ steps.report.outputs.has-changes }}
  risks:
    description: How many risks the report lists. It is empty if the counts are, or if the check could not finish.
    value: ${{ steps.report.outputs.risks }}
  markdown:
    description: The path of a report that fits a pull-request comment.
    value: ${{ steps.report.outputs.markdown }}
  html:
    description: The path of the HTML report.
    value: ${{ steps.report.outputs.html }}

runs:
  using: composite
  steps:
    - id: go
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run.sh" find-go
    - if: steps.go.outputs.install != ''
      uses: actions/setup-go@v6
      with:
        go-version: ${{ steps.go.outputs.install }}
        cache: false
    - id: build
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run.sh" build
    - id: report
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run.sh" report
      env:
        PLANINSPECT: ${{ steps.build.outputs.program }}
        INPUT_PLANS: ${{ inputs.plans }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FAIL_ON_RISK: ${{ inputs.fail-on-risk }}
        INPUT_DENY: ${{ inputs.deny }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_SOURCE_ROOT: ${{ inputs.source-root }}
        INPUT_EXPECT: ${{ inputs.expect }}
        INPUT_MAX_AGE: ${{ inputs.max-age }}
        INPUT_SCHEMA: ${{ inputs.schema }}
