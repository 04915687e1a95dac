import { existsSync } from "node:fs";
import path from "node:path";
import { defineConfig } from "@playwright/test";

const port = process.env.PORT ?? "8471";
const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));

export default defineConfig({
  testDir: "tests/browser",
  outputDir: "target/browser-tests",
  reporter: "list",
  forbidOnly: true,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  projects: [
    { name: "tests", testMatch: "*.spec.ts" },
    // Its tests are named after inputs that scripts/speed writes.
    ...(process.env.BENCHMARK ? [{ name: "benchmark", testMatch: "*.bench.ts", timeout: 300_000 }] : []),
  ],
  use: {
    // A sub-path on a plain file server, as a static host would have it.
    baseURL: `http://127.0.0.1:${port}/dist/`,
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) },
  },
  webServer: {
    command: `python3 -m http.server --bind 127.0.0.1 ${port}`,
    url: `http://127.0.0.1:${port}/dist/`,
    stderr: "ignore",
  },
});
