// Cline allows a hook 3 seconds, and turns off a plugin that keeps taking longer.
const DEADLINE = 2700
const TYPED = /<user_input\b[^>]*>([\s\S]*)<\/user_input>/

let session, folder

function tell(event, snapshot, fields) {
  const subagent = snapshot?.parentAgentId ? snapshot.agentId : undefined
  return ask(event, { session_id: session, agent_id: subagent, cwd: folder, ...fields }, DEADLINE)
}

export default {
  name: "muster",
  manifest: { capabilities: ["hooks"] },
  setup: harmless(async (api, ctx) => {
    session = ctx.session?.sessionId
    folder = globalThis.__clineSessionEnv?.cwd ?? ctx.workspaceInfo?.rootPath
    await tell("start")
  }),
  hooks: {
    // Only what the person typed is wrapped. A subagent's brief is not.
    beforeRun: harmless(async ({ snapshot }) => {
      const last = snapshot.messages.at(-1)
      const typed = last.role === "user" && TYPED.exec(textOf(last.content))
      const { context } = typed ? await tell("prompt", snapshot, { prompt: typed[1] }) : {}
      return context ? { appendContext: context } : undefined
    }),
    beforeTool: harmless(async ({ snapshot, toolCall, input }) => {
      const call = { tool_name: toolCall.toolName, tool_input: input, tool_use_id: toolCall.toolCallId }
      const { denial, context } = await tell("tool", snapshot, call)
      if (denial) return { skip: true, reason: denial }
      return context ? { appendContext: context } : undefined
    }),
  },
}
