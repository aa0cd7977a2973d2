# Hands Muster's task memory from one run on an issue to the next.
# Set the repository variable MUSTER_SOURCE to what pipx should install, such as a git+https URL,
# and replace ./run-agent with the command that starts your agent.
name: Agent

on:
  workflow_dispatch:
    inputs:
      issue:
        description: The issue to work on
        type: number
        required: true

permissions:
  actions: read
  contents: read
  issues: read

concurrency: agent-${{ inputs.issue }}

env:
  ISSUE: ${{ inputs.issue }}
  MEMORY: agent-memory-${{ inputs.issue }}

jobs:
  work:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5

      - name: Install Muster
        env:
          SOURCE: ${{ vars.MUSTER_SOURCE }}
        run: pipx install "$SOURCE"

      - name: Fetch the issue, and the last run's memory
        env:
          GH_TOKEN: ${{ github.token }}
          # A fork's pull request can upload an artifact of the same name, so leave those out.
          LATEST: >-
            [.artifacts[]
            | select((.expired | not) and .workflow_run.head_repository_id == .workflow_run.repository_id)]
            | max_by(.created_at) | .workflow_run.id // empty
        run: |
          gh issue view "$ISSUE" --json title,body --jq '.title + "\n\n" + .body' > "$RUNNER_TEMP/issue.md"
          run=$(gh api "repos/$GITHUB_REPOSITORY/actions/artifacts?name=$MEMORY" --jq "$LATEST")
          if [ -n "$run" ]; then gh run download "$run" --name "$MEMORY" --dir .agent-memory; fi

      - name: Work
        run: |
          muster task start --issue "$ISSUE" --task "$RUNNER_TEMP/issue.md"
          muster context > "$RUNNER_TEMP/context.md"
          ./run-agent "$RUNNER_TEMP/context.md"

      - name: Keep the memory, even after a failure
        if: always()
        uses: actions/upload-artifact@v5
        with:
          name: ${{ env.MEMORY }}
          path: .agent-memory
          include-hidden-files: true
          overwrite: true
          retention-days: 7
