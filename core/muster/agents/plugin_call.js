import { spawn } from "node:child_process"

// Asks Muster about one event. It never throws and never waits past its deadline: in some agents
// an exception blocks the tool. Whatever goes wrong, the answer has no opinion.
function ask(event, payload, milliseconds = 10000) {
  return new Promise((resolve) => {
    let child, output = ""
    const deadline = setTimeout(() => {
      resolve({})
      child?.kill("SIGKILL")
      child?.stdout?.destroy()
    }, milliseconds)
    const finish = (answer) => {
      clearTimeout(deadline)
      resolve(answer)
    }
    const gone = () => finish(event === "start" ? { notice: MUSTER.gone } : {})
    try {
      const [program, ...words] = MUSTER.run
      const options = { stdio: ["pipe", "pipe", "ignore"], windowsHide: true }
      child = spawn(program, [...words, event, ...MUSTER.pinned], options)
      child.on("error", gone)
      child.on("close", (code) => (code === 0 ? finish(answerIn(output)) : gone()))
      child.stdout.setEncoding("utf8").on("data", (text) => (output += text))
      child.stdin.on("error", () => {})
      child.stdin.end(JSON.stringify(payload))
    } catch {
      gone()
    }
  })
}

function answerIn(output) {
  try {
    const { hookSpecificOutput: told, systemMessage: notice, reason: sendBack } = JSON.parse(output)
    return { denial: told?.permissionDecisionReason, context: told?.additionalContext, notice, sendBack }
  } catch {
    return {}
  }
}

// For the plugin's own slips, such as a field that a later release of the agent has renamed.
const harmless = (handler) => async (...given) => {
  try {
    return await handler(...given)
  } catch {
    return undefined
  }
}

const textOf = (blocks) =>
  blocks.filter((block) => block.type === "text").map((block) => block.text).join("\n")
