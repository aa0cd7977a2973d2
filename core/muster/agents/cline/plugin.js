import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"

// Cline allows a hook 3 seconds, and turns off a plugin that keeps taking longer.
const DEADLINE = 2700
const TYPED = /<user_input\b[^>]*>([\s\S]*)<\/user_input>/

let session, folder, starting

function tell(event, snapshot, fields, milliseconds = DEADLINE) {
  const subagent = snapshot?.parentAgentId ? snapshot.agentId : undefined
  return ask(event, { session_id: session, agent_id: subagent, cwd: folder, ...fields }, milliseconds)
}

// A check rule reads the log, and Cline writes a subagent's only when it has ended.
async function tellWithLog(snapshot, call) {
  let scratch, log
  try {
    const logged = (block) => {
      const { type, toolCallId: id, toolName: name, input, output, isError } = block
      if (type === "tool-call") return { type: "tool_use", id, name, input }
      return type === "tool-result" ? { tool_use_id: id, content: output, is_error: isError } : {}
    }
    const messages = snapshot.messages.map(({ id, role, createdAt, content }) => (
      { id, role, ts: createdAt, content: content.map(logged) }
    ))
    scratch = mkdtempSync(join(tmpdir(), "muster-"))
    log = join(scratch, "subagent.messages.json")
    writeFileSync(log, JSON.stringify({ agent: "subagent", sessionId: snapshot.agentId, messages }))
  } catch {} // the other rules need no log
  const answer = await tell("tool", snapshot, { ...call, transcript_path: log })
  await harmless(rmSync)(scratch, { recursive: true })
  return answer
}

export default {
  name: "muster",
  manifest: { capabilities: ["hooks"] },
  setup: harmless((api, ctx) => {
    session = ctx.session?.sessionId
    folder = globalThis.__clineSessionEnv?.cwd ?? ctx.workspaceInfo?.rootPath
    starting = tell("start") // not waited for here: Cline drops a plugin whose set-up is slow
  }),
  hooks: {
    // Only what the person typed is wrapped. A subagent's brief is not.
    beforeRun: harmless(async ({ snapshot }) => {
      const last = snapshot.messages.at(-1)
      const typed = last.role === "user" && TYPED.exec(textOf(last.content))
      if (!typed) return
      const until = Date.now() + DEADLINE
      await starting
      const { context } = await tell("prompt", snapshot, { prompt: typed[1] }, until - Date.now())
      return context ? { appendContext: context } : undefined
    }),
    beforeTool: harmless(async ({ snapshot, toolCall, input }) => {
      const call = { tool_name: toolCall.toolName, tool_input: input, tool_use_id: toolCall.toolCallId }
      const unlogged = snapshot?.parentAgentId && call.tool_name === "run_commands"
      const asked = unlogged ? tellWithLog(snapshot, call) : tell("tool", snapshot, call)
      const { denial, context } = await asked
      if (denial) return { skip: true, reason: denial }
      return context ? { appendContext: context } : undefined
    }),
  },
}
