import path from "node:path";
import { type BuildOptions, build } from "esbuild";

/** Where Trunk's WebAssembly and bindings are kept for the steps that follow it. */
export const BINDINGS = path.resolve("target/bindings");

/** One minified file, with each name in `constants` replaced by its value. */
export async function bundle(
  entry: string,
  constants: object = {},
  options: BuildOptions = {},
): Promise<string> {
  const define = Object.fromEntries(
    Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]),
  );
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    // The bindings name the host once for each import.
    logOverride: { "duplicate-object-key": "silent" },
    loader: { ".svg": "dataurl" },
    target: ["chrome123", "firefox125", "safari17.5"],
    alias: {
      "planscope-host": "./web/js/host.ts",
      "planscope-web": path.join(BINDINGS, "planscope-web.js"),
      "planscope-wasm": path.join(BINDINGS, "planscope-wasm.js"),
      "stream/web": "./web/js/streams.ts",
    },
    // The bindings fall back on their own address only when given no WebAssembly, and we always give it.
    define: { "import.meta.url": '""', ...define },
    ...options,
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}
