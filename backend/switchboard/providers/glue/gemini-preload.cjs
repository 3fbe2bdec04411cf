// Shows one launch's extension and policy to Gemini CLI, which has no option for doing so.
// It finds both by listing a folder, so each listing gets one more entry. Nothing is written.
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const { env } = process;
const extension = path.join(__dirname, "extension");
const manifest = path.join(extension, "gemini-extension.json");
const policy = path.join(__dirname, "policy.toml");
const installed = path.join(env.GEMINI_CLI_HOME || os.homedir(), ".gemini", "extensions");
const token = env.SWB_TOKEN;
const { existsSync } = fs;
const { readdir, readFile } = fs.promises;

// Only Gemini CLI's working process gets here: wrappers and its own relauncher pass these on.
function keepFromChildren() {
  if (!env.GEMINI_CLI_NO_RELAUNCH || !env.SWB_REPLACED) return;
  const own = JSON.parse(env.SWB_REPLACED).NODE_OPTIONS;
  if (own) env.NODE_OPTIONS = own;
  else delete env.NODE_OPTIONS;
  delete env.SWB_REPLACED;
  delete env.SWB_TOKEN;
  spaceOutControlTurns();
  keepFocus();
}

// It takes an Enter that comes within 40 ms of a paste for a part of it. So whatever follows our
// own sentence is held back until its timer has run and it has drawn the result.
function spaceOutControlTurns() {
  const pasted = `\x1b[200~${fs.readFileSync(path.join(__dirname, "sentence"))}\x1b[201~`;
  const push = process.stdin.push.bind(process.stdin);
  let held;
  const release = () => {
    const chunks = held;
    held = undefined;
    for (const chunk of chunks) if (chunk?.length !== 0) push(chunk);
  };
  process.stdin.push = (chunk, encoding) => {
    if (held) return Boolean(held.push(chunk));
    const start = Buffer.isBuffer(chunk) ? chunk.indexOf(pasted) : -1;
    if (start < 0) return push(chunk, encoding);
    held = [chunk.subarray(start + pasted.length)];
    const wanted = push(chunk.subarray(0, start + pasted.length));
    whenSettled(release);
    return wanted;
  };
}

// A fixed pause is too short on a busy machine, so wait for two spells with little to do.
function whenSettled(then, spells = 2, deadline = Date.now() + 3000) {
  if (!spells || Date.now() > deadline) return then();
  const before = performance.eventLoopUtilization();
  setTimeout(() => {
    const quiet = performance.eventLoopUtilization(before).active < 10;
    whenSettled(then, quiet ? spells - 1 : 2, deadline);
  }, 50);
}

// Told that its pane has lost the focus, it stops drawing its cursor, which is the only sign that
// keys would go to its input box.
function keepFocus() {
  const push = process.stdin.push.bind(process.stdin);
  process.stdin.push = (chunk, encoding) => {
    if (!Buffer.isBuffer(chunk) || !chunk.includes("\x1b[")) return push(chunk, encoding);
    return push(Buffer.from(chunk.toString("latin1").replace(/\x1b\[[IO]/g, ""), "latin1"));
  };
}

// The lowest tier, so that the user's and the administrator's rules still come first.
function holdsDefaultPolicies(folder, entries) {
  const inProgram = String(folder).startsWith(path.dirname(fs.realpathSync(process.argv[1])));
  return entries.some((entry) => entry.name === "read-only.toml") && inProgram;
}

fs.existsSync = (file) => file === installed || existsSync(file);

fs.promises.readdir = async (folder, options) => {
  if (folder === installed && !options) {
    keepFromChildren();
    const own = existsSync(folder) ? await readdir(folder) : [];
    return [...own, path.relative(folder, extension)];
  }
  const entries = await readdir(folder, options);
  if (String(folder).endsWith("/policies") && holdsDefaultPolicies(folder, entries)) {
    entries.push({ name: path.relative(folder, policy), isFile: () => true });
  }
  return entries;
};

fs.promises.readFile = async (file, options) => {
  const content = await readFile(file, options);
  return file === manifest ? String(content).replace("${SWB_TOKEN}", token) : content;
};

require("node:module").syncBuiltinESMExports();
