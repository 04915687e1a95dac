import { files } from "#files";
import { read } from "#read";
import init, { Engine } from "planscope-wasm";

type Reply = Partial<Record<string, unknown>> & { "need-packs"?: { file: string }[]; failed?: string };

let started: Promise<Engine> | undefined;

function load(name: string): Promise<Uint8Array> {
  const url = files[name];
  if (!url) throw new Error(`The package lacks ${name}.`);
  return read(url);
}

async function start(): Promise<Engine> {
  try {
    await init({ module_or_path: await load("engine.wasm") });
    return new Engine();
  } catch (error) {
    started = undefined;
    throw error;
  }
}

/** Sends a `Request` of crates/scenario, and gives what the response holds as plain JSON values. */
export async function ask(request: object): Promise<unknown> {
  const engine = await (started ??= start());
  const send = (body: object): Reply => (engine.handle({ id: 0, body }) as { body: Reply }).body;
  const reply = send(request);
  if (reply.failed !== undefined) throw new Error(reply.failed);
  if (reply["need-packs"]) {
    for (const { file } of reply["need-packs"]) {
      const { failed } = send({ "add-pack": await load(file) });
      if (failed !== undefined) throw new Error(failed);
    }
    return ask(request);
  }
  const [answer] = Object.values(reply);
  const plain = (_: string, value: unknown): unknown =>
    value instanceof Map ? Object.fromEntries(value) : value;
  return JSON.parse(typeof answer === "string" ? answer : JSON.stringify(answer, plain));
}
