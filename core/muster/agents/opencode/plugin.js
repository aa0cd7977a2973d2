// What both versions do. `lookUp` gives a session's record, and `show` a line for the person.
function sessions(directory, lookUp, show) {
  const known = new Map(), begun = new Set()

  // A session that cannot be looked up counts as a subagent's, so a brief is never the person's.
  async function about(id) {
    if (known.has(id)) return known.get(id)
    const late = new Promise((resolve) => setTimeout(resolve, 5000).unref?.())
    const found = await Promise.race([harmless(lookUp)(id), late])
    if (!found) return { session_id: id, agent_id: id, cwd: directory }
    const root = found.parentID && (await about(found.parentID)).session_id
    known.set(id, { session_id: root || id, agent_id: root ? id : undefined, cwd: directory })
    return known.get(id)
  }

  async function tell(event, id, fields) {
    const answer = await ask(event, { ...(await about(id)), ...fields })
    if (answer.notice) harmless(show)(answer.notice)
    return answer
  }

  async function prompt(id, text) {
    if (!begun.has(id) && !(await about(id)).agent_id) await tell("start", id)
    begun.add(id)
    return (await tell("prompt", id, { prompt: text })).context
  }

  const tool = (id, name, input, call) =>
    tell("tool", id, { tool_name: name, tool_input: input, tool_use_id: call })

  return { tell, prompt, tool }
}

// The one exception that leaves this plugin: it is how a call is denied.
const guarding = (check) => async (...given) => {
  const denial = await harmless(check)(...given)
  if (denial) throw new Error(denial)
}

// Version 1.
async function server({ client, directory }) {
  const muster = sessions(
    directory,
    async (id) => (await client.session.get({ path: { id } })).data,
    (message) => client.tui.showToast({ body: { message, variant: "warning", duration: 15000 } }),
  )
  const waiting = new Map(), closing = new Map()
  const take = (texts, id) => [texts.get(id), texts.delete(id)][0]
  let stopping

  return {
    "chat.message": harmless(async ({ sessionID }, { message, parts }) => {
      closing.delete(sessionID)
      const typed = textOf(parts.filter((part) => !part.synthetic))
      const text = typed && (await muster.prompt(sessionID, typed))
      const id = `${parts.at(-1).id}m` // parts are ordered by their ids
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", synthetic: true, text })
    }),
    "tool.execute.before": guarding(async ({ sessionID, tool, callID }, { args }) => {
      closing.delete(sessionID)
      const { denial, context } = await muster.tool(sessionID, tool, args, callID)
      if (context) waiting.set(sessionID, `${waiting.get(sessionID) ?? ""}\n\n${context}`)
      return denial
    }),
    "tool.execute.after": harmless(({ sessionID }, result) => {
      if (typeof result.output === "string") result.output += take(waiting, sessionID) ?? ""
    }),
    "experimental.text.complete": harmless(({ sessionID }, { text }) => void closing.set(sessionID, text)),
    event: harmless(async ({ event: { type, properties } }) => {
      const id = properties.sessionID
      if (type === "session.compacted") await muster.tell("compact", id)
      const words = type === "session.idle" && take(closing, id)
      if (words) await (stopping = muster.tell("stop", id, { last_assistant_message: words }))
    }),
    dispose: harmless(() => stopping),
  }
}

// Version 2, which gives such a plugin no way to show the person a line. Version 1 calls this too.
async function setup(ctx) {
  if (!ctx.tool?.hook) return
  const muster = sessions(ctx.location.directory, (sessionID) => ctx.session.get({ sessionID }), () => {})
  const give = (sessionID, text) => text && ctx.session.synthetic({ sessionID, text, resume: false })

  await ctx.tool.hook("execute.before", guarding(async ({ sessionID, tool, input, id }) => {
    const { denial, context } = await muster.tool(sessionID, tool, input, id)
    await give(sessionID, context)
    return denial
  }))
  await ctx.session.hook("prompt", harmless(async ({ sessionID, prompt }) => {
    await give(sessionID, await muster.prompt(sessionID, prompt.text))
  }))
  // Events are not waited for, and a headless run may end first. The next request is.
  let compacting
  await ctx.session.hook("context", async () => void (await compacting))
  harmless(async () => {
    for await (const { type, data } of ctx.event.subscribe()) {
      if (type === "session.compaction.ended") compacting = muster.tell("compact", data.sessionID)
    }
  })()
}

export default { id: "muster", server, setup }
