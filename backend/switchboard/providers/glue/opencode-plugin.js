// Runs inside OpenCode for one launch: adds our tools, reports its turns, starts one when woken.
import { spawn, spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const file = (name) => join(import.meta.dirname, name);
const launch = JSON.parse(readFileSync(file("launch.json"), "utf8"));
const directory = launch.checkout;
const token = process.env.SWB_TOKEN;
// The variables that are this launch's alone, with what the agent's commands get instead.
const replaced = JSON.parse(process.env.SWB_REPLACED || "{}");
const restored = { ...replaced, SWB_REPLACED: null, SWB_TOKEN: null };
const prefix = `${launch.server}_`;

// OpenCode sets its plugins up for each folder, and again when its settings change.
// All of this outlives that.
let client;
let session; // the frame's conversation
let turn = "";
let running = false;
let outcome;
let answer = { message: "", parts: new Map() };
let jobs = [];
let published;
let awaited = launch.resume || launch.fork; // the conversation asked for is not yet in place
let given; // that conversation, or its fork
const busy = new Set(); // sessions, those of sub-agents too
const questions = new Map(); // the session of each open one

// Synchronous, so that the event is in the journal before OpenCode goes on.
function report(kind, fields, mode = "record") {
  const input = JSON.stringify({ kind, session, turn, store: launch.store, ...fields }, (_, value) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
  return spawnSync("/bin/sh", [file("hook"), mode], { input, encoding: "utf8" }).stdout;
}

function publish() {
  const pulse = questions.size ? "waiting" : running || busy.size ? "busy" : "idle";
  if (awaited || pulse === published || !existsSync(file("nudge"))) return;
  published = pulse;
  jobs = jobs.filter((job) => existsSync(`/proc/${job.pid}`));
  const status = JSON.stringify({ pulse, since: Date.now() / 1000, jobs, given });
  writeFileSync(file("status.new"), status, { mode: 0o600 });
  renameSync(file("status.new"), file("status.json"));
  writeFileSync(file("nudge"), "\n", { flag: "r+" }); // so opened, a pipe needs no reader
}

function follow(id, resumed) {
  session = id;
  report("session", { resumed });
}

const describe = async (id) => (await client.session.get({ path: { id } })).data;

const isHere = (folder) => `${folder}/`.startsWith(`${directory}/`);

// A conversation works in the folder that it was begun in, and so does its fork, wherever
// OpenCode is started. That may be another frame's checkout.
async function bringHere(sessionID) {
  given = sessionID;
  const known = await describe(sessionID);
  if (known && !isHere(known.directory)) {
    const body = { sessionID, destination: { directory }, moveChanges: false };
    await client._client.post({ url: "/experimental/control-plane/move-session", body });
  }
  awaited = false;
  publish();
}

function observe({ type, properties: about }) {
  const own = about.sessionID === session;
  if (type === "session.created" && !about.info.parentID && / \(fork #\d+\)$/.test(about.info.title)) {
    follow(about.info.id, true);
    if (awaited) bringHere(session);
  } else if (type === "session.status") {
    if (about.status.type === "idle") settle(about.sessionID);
    else busy.add(about.sessionID);
  } else if (type === "session.error" && own) {
    outcome = about.error?.name === "MessageAbortedError" ? "interrupted" : "failed";
    if (!busy.has(session)) settle(session); // it never got as far as the model
  } else if (type === "permission.asked" || type === "question.asked") {
    questions.set(about.id, about.sessionID);
    const { permission: tool, patterns, metadata, questions: asked } = about;
    const command = metadata?.command ?? patterns?.join(", ");
    if (running) report("question", { tool, arguments: { command }, text: asked?.[0]?.question });
  } else if (/^(permission|question)\.(replied|rejected)$/.test(type)) {
    questions.delete(about.requestID);
    if (running) report("tool_done", {});
  } else if (type === "message.updated" && own && about.info.role === "assistant") {
    const { id, finish, error, parentID } = about.info;
    if (parentID < turn) return;
    if (id !== answer.message) answer = { message: id, parts: new Map() };
    // A turn that ends on a tool call was stopped there, or the call was refused.
    if (finish && !error) outcome = finish === "tool-calls" ? "interrupted" : "completed";
  } else if (type === "message.part.updated" && about.part.messageID === answer.message) {
    if (about.part.type === "text") answer.parts.set(about.part.id, about.part.text);
  }
  publish();
}

function settle(id) {
  busy.delete(id);
  for (const [question, asker] of questions) if (asker === id) questions.delete(question);
  if (id !== session || !running) return;
  running = false;
  report("ending", { outcome, text: [...answer.parts.values()].join("\n") });
}

// What `command &` leaves is nobody's child, but still has the call's mark in its environment.
function noteJobs(call, command) {
  if (!/(?<![&>|])&(?![&>])|\b(nohup|setsid)\b/.test(command) || !existsSync("/proc/self")) return;
  for (const pid of readdirSync("/proc").map(Number).filter(Boolean)) {
    try {
      if (!readFileSync(`/proc/${pid}/environ`, "latin1").includes(`SWB_CALL=${call}\0`)) continue;
      jobs.push({ id: `${call}:${pid}`, text: command.slice(0, 80).replace(/\p{C}/gu, " "), pid });
    } catch {} // another user's, or gone
  }
}

// The turn is taken with the agent and model that the conversation last used.
async function submit(text) {
  if (!session) follow((await client.session.create()).data.id, false);
  const last = await describe(session);
  const [providerID, ...name] = launch.model?.split("/") ?? [];
  const flagged = providerID && { providerID, modelID: name.join("/") };
  const model = last.model ? { providerID: last.model.providerID, modelID: last.model.id } : flagged;
  const known = (await client.app.agents()).data.some(({ name }) => name === last.agent);
  const agent = Object.keys(launch.agents)[0] ?? (known ? last.agent : launch.agent) ?? undefined;
  const body = { agent, model, variant: last.model?.variant, parts: [{ type: "text", text }] };
  await client.session.promptAsync({ path: { id: session }, body });
  await client.tui.publish({ body: { type: "tui.session.select", properties: { sessionID: session } } });
}

// Runs one of the hook's modes that block. It has something to say if it exits with 2.
function hear(mode) {
  const hook = spawn("/bin/sh", [file("hook"), mode], { stdio: ["ignore", "ignore", "pipe"] });
  let said = "";
  hook.stderr.on("data", (chunk) => (said += chunk));
  return new Promise((resolve) => hook.on("close", (status) => resolve(status === 2 && said.trim())));
}

async function awaitWakeUp() {
  const sentence = await hear("wait");
  if (!sentence) return;
  awaitWakeUp();
  await submit(sentence);
}

function begin() {
  for (const [name, value] of Object.entries(restored)) {
    if (name === "OPENCODE_CONFIG_CONTENT") continue; // it names this plugin, at each setting up
    if (value) process.env[name] = value;
    else delete process.env[name];
  }
  if (launch.resume) {
    follow(launch.resume, true);
    bringHere(session);
  }
  publish();
  awaitWakeUp();
}

const hooks = {
  event: async ({ event }) => observe(event),
  config: async (config) => {
    const headers = { Authorization: `Bearer ${token}` };
    const way = launch.command
      ? { type: "local", command: launch.command }
      : { type: "remote", url: launch.url, headers, oauth: false };
    const tools = { ...way, timeout: 3_700_000 };
    config.mcp = { ...config.mcp, [launch.server]: tools };
    config.permission = { ...config.permission, [`${prefix}*`]: "allow" };
    config.agent = { ...config.agent, ...launch.agents };
  },
  "shell.env": async ({ callID }, { env }) => {
    for (const [name, value] of Object.entries(restored)) env[name] = value ?? "";
    env.SWB_CALL = callID ?? "";
  },
  "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
    // Added to the last one: some models take only one system message.
    if (sessionID === session) system.push([system.pop(), launch.instructions].join("\n\n"));
  },
  "chat.message": async ({ sessionID }, { message, parts }) => {
    if (sessionID !== session) {
      if ((await describe(sessionID))?.parentID) return;
      settle(session);
      follow(sessionID, false);
    }
    if (!running) [turn, answer] = [message.id, { message: "", parts: new Map() }];
    [running, outcome] = [true, "interrupted"];
    publish();
    const typed = parts.find((part) => part.type === "text" && !part.synthetic);
    const text = report("prompt", { text: typed?.text }, "prompt");
    const added = { id: `${parts.at(-1)?.id}0`, sessionID, messageID: message.id };
    if (text) parts.push({ ...added, type: "text", text, synthetic: true });
  },
  "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
    if (sessionID === session) {
      const told = { command: args?.command, path: args?.filePath, pattern: args?.pattern };
      report("tool", { call: callID, tool, arguments: { ...told, title: args?.title } });
      const refusal = tool.startsWith(prefix) && (await hear("call"));
      if (refusal) throw new Error(refusal);
    } else if (tool.startsWith(prefix)) {
      throw new Error("Only the main conversation may call this tool.");
    }
  },
  "tool.execute.after": async ({ tool, callID, args }) => {
    if (tool === "bash") noteJobs(callID, args.command);
  },
};

export const Switchboard = async (input) => {
  if (!token) return {}; // an OpenCode that the frame's own has started
  const first = !client;
  if (first || input.directory === directory) client = input.client;
  if (first) begin();
  if (isHere(input.directory)) return hooks;
  const guarded = async (prompt, output) => {
    if (prompt.sessionID === given) throw new Error(`This conversation is not in ${directory}.`);
    return hooks["chat.message"](prompt, output);
  };
  return { ...hooks, "chat.message": guarded };
};
