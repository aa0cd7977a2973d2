// Pi has no subagents of its own. Extensions that add them start another Pi, with no screen.
const nested = (process.env.MUSTER_OUTER_PI ??= String(process.pid)) !== String(process.pid)

function about(ctx) {
  const session = ctx.sessionManager.getSessionId()
  const log = ctx.sessionManager.getSessionFile()
  const delegated = !ctx.hasUI && (nested || !log)
  return {
    session_id: session,
    agent_id: delegated ? session : undefined,
    transcript_path: log,
    cwd: ctx.cwd,
    attended: ctx.hasUI,
  }
}

const message = (content) => ({ customType: "muster", content, display: false })

export default function (pi) {
  let waiting, closing, sentBack
  const on = (name, handler) => pi.on(name, harmless(handler))
  const steer = (text) => pi.sendMessage(message(text), { deliverAs: "steer" })

  async function tell(event, ctx, fields) {
    const answer = await ask(event, { ...about(ctx), ...fields })
    if (answer.notice) ctx.ui.notify(answer.notice, event === "prompt" ? "info" : "warning")
    return answer
  }

  on("session_start", async (event, ctx) => void (await tell("start", ctx)))
  on("session_compact", async (event, ctx) => void (await tell("compact", ctx)))

  // The input is what was typed, before a skill or a template is expanded into it.
  on("input", async (event, ctx) => {
    if (event.source === "extension") return
    sentBack = false
    const { context } = await tell("prompt", ctx, { prompt: event.text })
    if (context && ctx.isIdle()) waiting = [waiting, context].filter(Boolean).join("\n\n")
    else if (context) steer(context)
  })

  on("before_agent_start", () => {
    const context = waiting
    waiting = undefined
    return context ? { message: message(context) } : undefined
  })

  on("tool_call", async (event, ctx) => {
    const call = { tool_name: event.toolName, tool_input: event.input, tool_use_id: event.toolCallId }
    const { denial, context } = await tell("tool", ctx, call)
    if (denial) return { block: true, reason: denial }
    if (context) steer(context)
  })

  on("agent_end", (event) => {
    const last = event.messages.at(-1)
    closing = last?.role === "assistant" ? textOf(last.content) : ""
  })

  on("agent_before_settle", async (event, ctx) => {
    if (!closing) return
    const fields = { last_assistant_message: closing, stop_hook_active: sentBack }
    const { sendBack } = await tell("stop", ctx, fields)
    if (!sendBack) return
    sentBack = true
    const entry = { type: "custom_message", ...message(sendBack) }
    return { entries: [...event.entries, entry], continue: true }
  })
}
