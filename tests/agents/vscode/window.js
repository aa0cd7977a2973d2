// node window.js PROMPT: opens the current folder in code-server, and has one turn in a new chat.
const { spawn } = require("node:child_process")
const { globSync, readFileSync } = require("node:fs")
const { chromium } = require("playwright-core")

const ADDRESS = "127.0.0.1:8099"
const WINDOW = { width: 1400, height: 1000 }
const QUIET = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"]

async function serve() {
  const words = [require.resolve("code-server"), "--auth", "none", "--bind-addr", ADDRESS, ...QUIET]
  const server = spawn(process.execPath, words, { detached: true })
  process.on("exit", () => process.kill(-server.pid, "SIGKILL"))
  await new Promise((ready) => server.stdout.on("data", (said) => /listening/.test(said) && ready()))
}

const button = (page, name) => page.getByRole("button", { name }).first()

// The mock is loaded only once the list of models has been opened.
async function loadModel(page) {
  await button(page, "Models, Auto").click()
  await page.getByText("Manage Models...").click()
  await page.locator(".monaco-list-row", { hasText: "204K" }).waitFor()
  await page.keyboard.press("Escape")
  await button(page, "Models, m").waitFor()
}

async function turn(page, prompt) {
  const [allow, cancel] = [button(page, /^Allow \(/), button(page, /^Cancel \(/)]
  await page.locator(".interactive-input-part .monaco-editor").first().click()
  await page.keyboard.insertText(prompt)
  await button(page, /^Send /).click()
  await cancel.waitFor()
  while (await cancel.count()) {
    if (await allow.count()) await allow.click({ timeout: 5_000 }).catch(() => {})
    await page.waitForTimeout(500)
  }
}

function isSaved() {
  const chats = `${process.env.HOME}/.local/share/code-server/User/workspaceStorage/*/chatSessions/*`
  return globSync(chats).some((chat) => readFileSync(chat, "utf8").includes("toolCallRounds"))
}

async function main() {
  await serve()
  const env = { ...process.env, TMPDIR: "/tmp" } // a test's own is too long for Chromium's socket
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, env })
  const page = await browser.newPage({ reducedMotion: "reduce", viewport: WINDOW })
  page.setDefaultTimeout(200_000)
  await page.goto(`http://${ADDRESS}/?folder=${process.cwd()}`)
  await loadModel(page)
  await turn(page, process.argv[2])
  const warning = page.getByText("Warning from Stop hook").first()
  if (await warning.count()) await warning.dispatchEvent("click") // it is folded away
  await page.waitForTimeout(1_000)
  console.log(await page.locator(".interactive-list").textContent())
  await button(page, /^New Chat \(/).click() // which saves the last one
  while (!isSaved()) await page.waitForTimeout(500)
  await browser.close()
  process.exit()
}

main()
